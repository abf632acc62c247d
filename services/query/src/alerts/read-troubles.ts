import type { DriftlineEvent } from "@driftline/api";
import {
  applicationSubject,
  type ClusterStatement,
  END_OF_TIME,
  type ObjectStatement,
  objectParent,
  parseStatement,
} from "@driftline/history";
import type { Cause, ResourceRef, Severity } from "@driftline/model";
import { type SqlBool, sql } from "kysely";
import { feedEventOf } from "../events/envelope.ts";
import { CLUSTER_BODY } from "../read/latest.ts";
import { STALE_REASON } from "../read/staleness.ts";
import { type Database, isAnyOf } from "../store/database.ts";
import type { AlertLocation } from "./links.ts";
import { describeUnmanaged } from "./wording.ts";

/** Something that is wrong now. */
export interface Trouble extends AlertLocation {
  readonly alertname: `Driftline${"Drift" | "Conflict" | "Unmanaged" | "Blind" | "Removed"}`;
  readonly resource?: ResourceRef;
  /** Tells two conflicts on one object apart. */
  readonly path?: string;
  readonly cause: Cause;
  readonly severity: Severity;
  readonly since: number;
  /** A headline with no value from the cluster in it, and then the details. */
  readonly lines: readonly string[];
}

const BLIND = { alertname: "DriftlineBlind", cause: "unknown", severity: "critical" } as const;
const UNMANAGED = { alertname: "DriftlineUnmanaged", cause: "cluster" } as const;

type Removal = Extract<DriftlineEvent, { readonly type: "driftline.application.removed" }>;

export async function readBlindClusters(db: Database): Promise<Trouble[]> {
  const rows = await db
    .selectFrom("partitions")
    .leftJoin("silences", "silences.partition", "partitions.number")
    .select(["silences.at", "recorded_since", CLUSTER_BODY.as("body")])
    .execute();
  return rows.flatMap(({ at, recorded_since, body }) => {
    if (body === null) return [];
    const { verdict, since, isNew } = parseStatement<ClusterStatement>(body);
    const { name: cluster, state, reason } = verdict;
    if (state === "Retired" || isNew) return [];
    const blind = (since: number, why: string) => ({ ...BLIND, cluster, since, lines: ["It is out of sight", why] });
    if (state !== "Watching") return blind(Math.min(since, at ?? since), reason ?? state);
    return at !== null && recorded_since === since ? blind(at, STALE_REASON) : [];
  });
}

export async function readUnmanagedObjects(db: Database, severities: readonly Severity[]): Promise<Trouble[]> {
  const partitions = await db.selectFrom("partitions").select("number").execute();
  const parents = partitions.map(({ number }) => objectParent(number, true));
  if (parents.length === 0) return [];
  // A fleet has thousands of them and few are critical, so the rest stay in Postgres.
  const patterns = severities.map((severity) => `%"severity":"${severity}"%`);
  const rows = await db
    .selectFrom("heads")
    .innerJoin("entries", "entries.id", "heads.entry")
    .select(["first_at", "body"])
    .where(isAnyOf("parent", parents))
    .where("ended_at", "=", END_OF_TIME)
    .where(sql<SqlBool>`body like any (${patterns}::text[])`)
    .execute();
  return rows.flatMap(({ first_at: since, body }) => {
    const { cluster, unmanaged: resource } = parseStatement<ObjectStatement>(body);
    if (resource === undefined) return [];
    const { manager, severity = "warning" } = resource;
    return { ...UNMANAGED, cluster, resource, severity, since, lines: [describeUnmanaged(resource, manager)] };
  });
}

/** Those that went with some of their objects since that time, and have not come back. */
export async function readDeletedApplications(db: Database, since: number): Promise<Removal[]> {
  const rows = await db
    .selectFrom("events")
    .selectAll()
    // As the index `events_of_removals` has it.
    .where(sql<SqlBool>`body like '{"specversion":"1.0","type":"driftline.application.removed"%'`)
    .where("at", ">", since)
    .execute();
  const deletions = rows.map((row): Removal => JSON.parse(feedEventOf(row).json)).filter(({ data }) => data.deleted);
  if (deletions.length === 0) return [];
  const subjectOf = ({ data }: Removal): string => applicationSubject(data.cluster, data.application);
  const back = await db
    .selectFrom("applications")
    .select("subject")
    .where(isAnyOf("subject", deletions.map(subjectOf)))
    .where("sync", "is not", null)
    .execute();
  return deletions.filter((deletion) => !back.some(({ subject }) => subject === subjectOf(deletion)));
}
