import type { ApplicationSummary, Page } from "@driftline/api";
import { type ApplicationStatement, isoTime, parseStatement, searchKey, shownCounts } from "@driftline/history";
import { outOfSight } from "@driftline/verdict/grace";
import { type Expression, type SqlBool, sql } from "kysely";
import * as z from "zod";
import { graded } from "./filters.ts";
import { inLabelledApplications } from "./labels.ts";
import { pageOf, readCursor, textKey } from "./paging.ts";
import type { Query, Reader } from "./reader.ts";
import { inScope } from "./scope.ts";
import { IS_STALE, STALE_REASON } from "./staleness.ts";

export const byClusterAndName = z.tuple([textKey, textKey]);

export async function listApplications(
  reader: Reader,
  query: Query<"listApplications">,
): Promise<Page<ApplicationSummary>> {
  const { cluster, sync, q, cause, severity, labelSelector } = query;
  const after = readCursor(query, byClusterAndName);
  const stale = sql<boolean>`cluster in (select cluster from partitions where ${IS_STALE})`;
  let page = reader.db
    .selectFrom("applications")
    .select(["cluster", "name", "entry", stale.as("stale")])
    .where("sync", "is not", null)
    .where(await inScope(reader, "cluster", "name"))
    .where(await inLabelledApplications(reader.db, "name", labelSelector))
    .where(namedLike(q));
  if (cause ?? severity) page = page.where(graded(query)).where(sql<SqlBool>`not ${stale}`);
  if (sync !== undefined) page = page.where(sql<SqlBool>`case when ${stale} then 'Unknown' else sync end = ${sync}`);
  if (cluster !== undefined) page = page.where("cluster", "=", searchKey(cluster));
  if (after !== undefined) page = page.where(sql<SqlBool>`(cluster, name) > (${after[0]}, ${after[1]})`);
  const rows = await reader.db
    .selectFrom(
      page
        .orderBy("cluster")
        .orderBy("name")
        .limit(query.limit + 1)
        .as("page"),
    )
    .innerJoin("entries", "entries.id", "page.entry")
    .select(["cluster", "name", "at", "body", "stale"])
    .orderBy("cluster")
    .orderBy("name")
    .execute();
  const { items, next } = pageOf(rows, query, (row) => [row.cluster, row.name]);
  return { items: items.map((row) => summarize(row, row.stale ? STALE_REASON : undefined)), next };
}

export function namedLike(part: string | undefined): Expression<SqlBool> {
  return part ? sql`strpos(lower(name), lower(${searchKey(part)}::text collate "C")) > 0` : sql`true`;
}

/** `unseen` says why the stored verdict cannot be trusted, if it cannot. */
export function summarize(
  { at, body }: { readonly at: number; readonly body: string },
  unseen: string | undefined,
): ApplicationSummary {
  const { syncSince, driftSince, ...stated } = parseStatement<ApplicationStatement>(body);
  const verdict = unseen === undefined ? stated.verdict : outOfSight(stated.verdict, unseen);
  return {
    ...verdict,
    counts: shownCounts(verdict),
    observedAt: isoTime(at),
    syncSince: isoTime(syncSince),
    driftSince: isoTime(driftSince),
  };
}
