import {
  type ApplicationStatement,
  applicationSubject,
  type ClusterStatement,
  parseStatement,
  searchKey,
} from "@driftline/history";
import type { StringMap } from "@driftline/model";
import { type RawBuilder, sql } from "kysely";
import type { Database } from "../store/database.ts";

/** The body of the latest entry of that kind on a subject. */
function latestBody(subject: RawBuilder<unknown>, kind: string): RawBuilder<string | null> {
  return sql`(select body from entries where subject = ${subject} and kind = ${kind} order by at desc, id desc limit 1)`;
}

/** For a row of `partitions`: the body of its `ClusterStatement`. */
export const CLUSTER_BODY = latestBody(sql`'c' || partitions.number`, "cluster");

/** For each subject, the entry that held at its time. Of those that were made at that very time, none after `id`. */
export async function entriesAsOf(
  db: Database,
  wanted: readonly { readonly subject: string; readonly at: number }[],
  id = Number.MAX_SAFE_INTEGER,
) {
  if (wanted.length === 0) return [];
  const [subjects, times] = [wanted.map(({ subject }) => subject), wanted.map(({ at }) => at)];
  const { rows } = await sql<{ body: string | null; snapshot: string | null }>`
    select body, snapshot from unnest(${subjects}::text[], ${times}::bigint[]) with ordinality wanted(subject, at, place)
    left join lateral (
      select body, snapshot from entries
      where subject = wanted.subject collate "C" and (at, id) <= (wanted.at, ${id}::bigint) order by at desc, id desc limit 1
    ) latest on true order by place`.execute(db);
  return rows;
}

/** The cluster's labels, and over them those of the application, as events carry them. */
export async function readLabels(db: Database, cluster: string, application?: string): Promise<StringMap> {
  const row = await db
    .selectFrom("partitions")
    .select([
      CLUSTER_BODY.as("cluster"),
      latestBody(sql`${application === undefined ? null : applicationSubject(cluster, application)}`, "application").as(
        "application",
      ),
    ])
    .where("cluster", "=", searchKey(cluster))
    .executeTakeFirst();
  const labelsIn = (body: string | null | undefined): StringMap | undefined =>
    body ? parseStatement<ClusterStatement | ApplicationStatement>(body).verdict.labels : undefined;
  return { ...labelsIn(row?.cluster), ...labelsIn(row?.application) };
}
