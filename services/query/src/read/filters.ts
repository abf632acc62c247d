import { searchKey } from "@driftline/history";
import { badParameter } from "@driftline/service";
import { type Expression, type SqlBool, sql } from "kysely";
import { isOneOf } from "../store/database.ts";
import { knownNames } from "./known-names.ts";
import { inLabelledApplications } from "./labels.ts";
import { requireOrdered } from "./paging.ts";
import type { Query, Reader } from "./reader.ts";
import { inScope } from "./scope.ts";

/** Episodes have the most filters, and other lists have some of them. */
export type Filter = Partial<Query<"listDrifts">>;
export type ApplicationsFilter = Pick<Filter, "cluster" | "application" | "labelSelector" | "since" | "until">;

export function allOf(conditions: readonly Expression<SqlBool>[]): Expression<SqlBool> {
  return sql<SqlBool>`(${sql.join([sql`true`, ...conditions], sql` and `)})`;
}

/** The condition on a table with `cluster`, `application` and `at`, with the viewer's scope in it. */
export async function inApplications(reader: Reader, filter: ApplicationsFilter): Promise<Expression<SqlBool>> {
  requireOrdered(filter);
  const { cluster, application, labelSelector, since, until } = filter;
  return allOf([
    await inScope(reader, "cluster", "application"),
    await inLabelledApplications(reader.db, "application", labelSelector),
    ...equalTo({ cluster, application }),
    ...(since === undefined ? [] : [sql<SqlBool>`at >= ${since}`]),
    ...(until === undefined ? [] : [sql<SqlBool>`at <= ${until}`]),
  ]);
}

export async function matching(
  reader: Reader,
  table: "changes" | "episodes",
  filter: Filter,
): Promise<Expression<SqlBool>> {
  const { kind, namespace, name } = filter;
  const conditions = [await inApplications(reader, filter), ...equalTo({ namespace, name })];
  if (kind !== undefined)
    conditions.push(isOneOf("kind", spellingsOf(kind, await knownNames(reader.db, table, "kind"))));
  return allOf(conditions);
}

export async function writtenBy(
  { db }: Reader,
  table: Parameters<typeof knownNames>[1],
  { manager, user }: Filter,
): Promise<Expression<SqlBool>> {
  const conditions = equalTo({ manager });
  if (user !== undefined) {
    // An impersonation is stored as `admin as deployer`, and either may be the person.
    const isUser = (name: string): boolean => name === searchKey(user) || name.split(" as ").includes(user);
    conditions.push(isOneOf("user_name", (await knownNames(db, table, "user_name")).filter(isUser)));
  }
  return allOf(conditions);
}

export function graded({ cause, severity }: Filter): Expression<SqlBool> {
  return allOf([...(cause ? [isOneOf("cause", cause)] : []), ...(severity ? [isOneOf("severity", severity)] : [])]);
}

/** A condition for each column that has a value. */
export function equalTo(columns: Readonly<Record<string, string | undefined>>): Expression<SqlBool>[] {
  return Object.entries(columns).flatMap(([column, value]) =>
    value === undefined ? [] : sql<SqlBool>`${sql.ref(column)} = ${searchKey(value)}`,
  );
}

function spellingsOf(kind: string, known: readonly string[]): string[] {
  const wanted = searchKey(kind).toLowerCase();
  const spellings = known.filter((name) => name.toLowerCase() === wanted);
  const singulars = [wanted.replace(/s$/, ""), wanted.replace(/es$/, ""), wanted.replace(/ies$/, "y")];
  if (spellings.length === 0 && known.some((name) => singulars.includes(name.toLowerCase())))
    throw badParameter("kind", "it must be singular, such as Deployment");
  return spellings;
}
