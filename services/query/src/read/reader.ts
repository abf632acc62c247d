import type { operations } from "@driftline/api";
import { isoTime, searchKey } from "@driftline/history";
import { notFound, Refusal } from "@driftline/service";
import type * as z from "zod";
import type { Viewer } from "../access/viewer.ts";
import type { Database } from "../store/database.ts";

/** What each read is given. */
export interface Reader {
  readonly db: Database;
  readonly viewer: Viewer;
  readonly now: number;
  readonly retentionMs: number;
}

type Operations = typeof operations;

/** The parameters of an operation's query and of its path, once they are checked. */
export type Query<Name extends keyof Operations> = z.output<Operations[Name]["query"]>;
export type Params<Name extends keyof Operations> = z.output<Operations[Name]["params"]>;

/** The earliest time of which history is whole. */
export async function windowStart({ db, now, retentionMs }: Reader): Promise<number> {
  const { horizon } = await db.selectFrom("retention").select("horizon").executeTakeFirstOrThrow();
  return Math.max(horizon, now - retentionMs);
}

export async function requireInWindow(reader: Reader, parameter: string, at: number | undefined): Promise<void> {
  if (at === undefined) return;
  const start = await windowStart(reader);
  if (at >= start) return;
  throw new Refusal(410, `${parameter}: it is before the retention window, which begins at ${isoTime(start)}`, {
    parameter,
  });
}

/** The cluster's partition, if the viewer may know of it. */
export async function requireCluster({ db, viewer }: Reader, cluster: string): Promise<number> {
  const partition = await db
    .selectFrom("partitions")
    .select("number")
    .where("cluster", "=", searchKey(cluster))
    .executeTakeFirst();
  if (partition === undefined || !viewer.seesCluster(cluster)) throw notFound("such cluster");
  return partition.number;
}
