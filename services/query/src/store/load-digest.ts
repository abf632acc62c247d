import { sql } from "kysely";
import { applicationIn, type Digest, emptyDigest } from "../record/digest.ts";
import {
  type ApplicationStatement,
  type ClusterStatement,
  type EpisodeStatement,
  type GapStatement,
  type ObjectStatement,
  parseStatement,
} from "../record/entry.ts";
import {
  END_OF_TIME,
  numberedSubject,
  objectParent,
  objectSubject,
  SUBJECT_LENGTH,
  searchKey,
} from "../record/keys.ts";
import { type Database, isAnyOf } from "./database.ts";
import type { MarkRow } from "./tables.ts";

export interface Partition {
  readonly digest: Digest;
  stored: Pick<MarkRow, "revision" | "epoch" | "sequence">;
}

/**
 * Reads a cluster's digest, and makes its partition if it has none. It needs no transaction: the revision is read
 * first, so if another writer gets in between, the next write is refused.
 */
export async function loadPartition(db: Database, cluster: string): Promise<Partition> {
  const key = searchKey(cluster);
  const row =
    (await db.selectFrom("partitions").selectAll().where("cluster", "=", key).executeTakeFirst()) ??
    (await db
      .insertInto("partitions")
      .values({ cluster: key, name_json: JSON.stringify(cluster) })
      .onConflict((conflict) => conflict.column("cluster").doUpdateSet({ cluster: key }))
      .returningAll()
      .executeTakeFirstOrThrow());
  const digest = emptyDigest(cluster, row.number);
  if (row.last_id > 0) {
    digest.lastId = row.last_id;
    digest.at = row.last_at;
    digest.heardAt = row.heard_at;
    digest.restatingSince = row.restating_since;
    digest.auditedAt = row.audited_at;
    await loadStatements(db, digest);
    await loadFingerprints(db, digest);
  }
  return { digest, stored: { revision: row.revision, epoch: row.epoch, sequence: row.sequence } };
}

type Loaded = ClusterStatement | GapStatement | ApplicationStatement | EpisodeStatement | ObjectStatement;

async function loadStatements(db: Database, digest: Digest): Promise<void> {
  const key = searchKey(digest.cluster);
  const { rows } = await sql<{ entry: number; body: string }>`
    select entry, (select body from entries where id = entry) as body from (
      (select id as entry, 0 as place from entries where subject = ${numberedSubject("cluster", digest.partition)}
       order by at desc, id desc limit 1)
      union all (select entry, 0 from gaps where cluster = ${key} order by started_at desc, id desc limit 1)
      union all select entry, 0 from applications where cluster = ${key} and sync is not null
      union all select entry, id from episodes where cluster = ${key} and closed_at is null and ordinal = 0
      union all select id, id from changes where cluster = ${key} and at = ${digest.at}
    ) wanted order by place`.execute(db);

  for (const { entry, body } of rows) {
    const statement = parseStatement<Loaded>(body);
    switch (statement.kind) {
      case "cluster":
        digest.status = statement;
        break;
      case "gap":
        digest.lastGap = statement;
        break;
      case "application":
        applicationIn(digest, statement.verdict.name).stated = statement;
        break;
      case "episode":
        applicationIn(digest, statement.application).episodes.set(
          objectSubject(digest.cluster, statement.resource),
          statement,
        );
        break;
      case "object":
      case "object-absent": {
        const { resource, change, manager, gap } = statement;
        digest.fresh.set(objectSubject(digest.cluster, resource), { version: entry, change, manager, gap });
        break;
      }
    }
  }
}

async function loadFingerprints(db: Database, digest: Digest): Promise<void> {
  const holders = new Map([
    [objectParent(digest.partition, false), digest.objects],
    [objectParent(digest.partition, true), digest.objects],
    ...[...digest.applications.values()].map(({ subject, resources }) => [subject, resources] as const),
  ]);
  const rows = await db
    .selectFrom("heads")
    .select(["parent", "fingerprint", sql<string>`right(subject, ${sql.lit(SUBJECT_LENGTH)})`.as("object")])
    .where(isAnyOf("parent", [...holders.keys()]))
    .where("ended_at", "=", END_OF_TIME)
    .execute();
  for (const { parent, object, fingerprint } of rows) holders.get(parent)?.set(object, fingerprint);
}
