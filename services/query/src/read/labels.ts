import type { ImageUse } from "@driftline/api";
import { type ClusterStatement, parseStatement, searchKey } from "@driftline/history";
import type { StringMap } from "@driftline/model";
import { matchesSelector } from "@driftline/rules";
import { type Expression, type SqlBool, sql } from "kysely";
import { type Database, isOneOf } from "../store/database.ts";
import { CLUSTER_BODY } from "./latest.ts";

// A selector is matched here, against the labels that are known, so that it means the same as in a rule.

async function clusterLabels(db: Database): Promise<Map<string, StringMap>> {
  const rows = await db
    .selectFrom("partitions")
    .select(["cluster", CLUSTER_BODY.as("body")])
    .execute();
  return new Map(
    rows.map(({ cluster, body }) => [cluster, body ? parseStatement<ClusterStatement>(body).verdict.labels : {}]),
  );
}

/** A condition on `cluster` that holds where the cluster's present labels match. */
export async function onLabelledClusters(db: Database, selector: string | undefined): Promise<Expression<SqlBool>> {
  if (selector === undefined) return sql`true`;
  const clusters = [...(await clusterLabels(db))].filter(([, labels]) => matchesSelector(selector, labels));
  return isOneOf(
    "cluster",
    clusters.map(([cluster]) => cluster),
  );
}

/**
 * What a selector picks by each application's latest labels, over those of its cluster. Each cluster's labels decide,
 * but for the applications whose own labels make them an exception. What belongs to none has its cluster's labels.
 */
async function select(db: Database, selector: string) {
  const clusters = await clusterLabels(db);
  const alike = await db
    .selectFrom("applications")
    .select(["cluster", "labels", sql<string[]>`json_agg(name)`.as("names")])
    .groupBy(["cluster", "labels"])
    .execute();
  const matching = new Set([...clusters.keys()].filter((cluster) => matchesSelector(selector, clusters.get(cluster))));
  const exceptions = new Map<string, Set<string>>();
  for (const { cluster, labels, names } of alike) {
    const matches = matchesSelector(selector, { ...clusters.get(cluster), ...JSON.parse(labels ?? "{}") });
    if (matches === matching.has(cluster)) continue;
    for (const name of names) exceptions.set(cluster, (exceptions.get(cluster) ?? new Set<string>()).add(name));
  }
  return { matching, exceptions };
}

/** A condition on `cluster` and an application's name that holds for what the selector picks. */
export async function inLabelledApplications(
  db: Database,
  column: string,
  selector: string | undefined,
): Promise<Expression<SqlBool>> {
  if (selector === undefined) return sql`true`;
  const { matching, exceptions } = await select(db, selector);
  const whole = [...matching].filter((cluster) => !exceptions.has(cluster));
  const parts = [...exceptions].map(([cluster, names]) => {
    const isException = isOneOf(column, [...names]);
    return sql`(cluster = ${cluster} and ${matching.has(cluster) ? sql`not (${isException})` : isException})`;
  });
  return sql`(${sql.join([isOneOf("cluster", whole), ...parts], sql` or `)})`;
}

/** The same, for a list that is put together here. */
export async function labelMatcher(db: Database, selector: string | undefined): Promise<(use: ImageUse) => boolean> {
  if (selector === undefined) return () => true;
  const { matching, exceptions } = await select(db, selector);
  return ({ cluster, application }) => {
    const isException = application !== null && exceptions.get(searchKey(cluster))?.has(searchKey(application));
    return matching.has(searchKey(cluster)) ? !isException : Boolean(isException);
  };
}
