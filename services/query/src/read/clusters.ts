import type { ClusterSummary, Fleet, Gap, Page, UnmanagedObject } from "@driftline/api";
import {
  type ClusterStatement,
  END_OF_TIME,
  type GapStatement,
  isoTime,
  type ObjectStatement,
  objectParent,
  parseStatement,
  searchKey,
} from "@driftline/history";
import {
  type ClusterVerdict,
  NO_RESOURCES,
  RESOURCE_STATUSES,
  type ResourceCounts,
  SYNC_STATUSES,
  type SyncStatus,
} from "@driftline/model";
import { notFound } from "@driftline/service";
import { type Expression, type SqlBool, sql } from "kysely";
import type { Viewer } from "../access/viewer.ts";
import { allOf, equalTo } from "./filters.ts";
import { onLabelledClusters } from "./labels.ts";
import { CLUSTER_BODY } from "./latest.ts";
import { newestPage } from "./newest.ts";
import { byText, pageOf, readCursor, requireOrdered } from "./paging.ts";
import { type Params, type Query, type Reader, requireCluster } from "./reader.ts";
import { inScope } from "./scope.ts";
import { IS_STALE, STALE_REASON } from "./staleness.ts";

/** A cluster, with the totals of those of its applications that the viewer may see. */
export interface ClusterTotals {
  readonly key: string;
  readonly summary: ClusterSummary;
  readonly resources: ResourceCounts;
  readonly driftSince: number | null;
}

export async function loadClusterTotals(
  reader: Reader,
  where: Expression<SqlBool> = sql`true`,
): Promise<ClusterTotals[]> {
  const { db, viewer } = reader;
  const countOf = (sync: SyncStatus) => sql<number>`count(*) filter (where sync = ${sync})`.as(sync);
  const sums = RESOURCE_STATUSES.map((_, index) => sql`sum(counts[${sql.lit(index + 1)}])`);
  const totals = db
    .selectFrom("applications")
    .select(["cluster", countOf("Synced"), countOf("OutOfSync"), countOf("Unknown")])
    .select([
      sql<number | null>`min(drift_since)`.as("drift_since"),
      sql<number[]>`json_build_array(${sql.join(sums)})`.as("counts"),
    ])
    .where(await inScope(reader, "cluster", "name"))
    .where(where)
    .groupBy("cluster");
  const partitions = db
    .selectFrom("partitions")
    .select(["cluster", "heard_at", IS_STALE.as("stale"), CLUSTER_BODY.as("body")])
    .where(where);
  const rows = await db
    .selectFrom(partitions.as("partition"))
    .leftJoin(totals.as("totals"), "totals.cluster", "partition.cluster")
    .select([
      "partition.cluster",
      "Synced",
      "OutOfSync",
      "Unknown",
      "drift_since",
      "counts",
      "heard_at",
      "stale",
      "body",
    ])
    .orderBy("partition.cluster")
    .execute();

  return rows.flatMap((row) => {
    if (row.body === null) return [];
    const { verdict, since } = parseStatement<ClusterStatement>(row.body);
    if (!viewer.seesCluster(verdict.name)) return [];
    const resources = { ...NO_RESOURCES };
    for (const [index, status] of RESOURCE_STATUSES.entries()) resources[status] = row.counts?.[index] ?? 0;
    const summary: ClusterSummary = {
      ...visibleVerdict(viewer, verdict),
      since: isoTime(since),
      applications: { Synced: row.Synced ?? 0, OutOfSync: row.OutOfSync ?? 0, Unknown: row.Unknown ?? 0 },
    };
    const totals = { key: row.cluster, summary, resources, driftSince: row.drift_since };
    return [row.stale ? unconfirmed(totals, row.heard_at ?? since) : totals];
  });
}

/** Some of what is said of a cluster can name what belongs to other applications. */
export function visibleVerdict(viewer: Viewer, verdict: ClusterVerdict): ClusterVerdict {
  return viewer.seesAllOf(verdict.name) ? verdict : { ...verdict, problems: [], unusedRules: [] };
}

function unconfirmed({ summary, resources, ...rest }: ClusterTotals, heardAt: number): ClusterTotals {
  const sum = (counts: Readonly<Record<string, number>>): number =>
    Object.values(counts).reduce((left, right) => left + right);
  return {
    ...rest,
    summary: {
      ...summary,
      ...(summary.state === "Watching" && { state: "Blind", reason: STALE_REASON, since: isoTime(heardAt) }),
      applications: { Synced: 0, OutOfSync: 0, Unknown: sum(summary.applications) },
    },
    resources: { ...NO_RESOURCES, Unknown: sum(resources) },
  };
}

export function fleetOf(clusters: readonly ClusterTotals[], lastEventId: number): Fleet {
  const applications = { Synced: 0, OutOfSync: 0, Unknown: 0 };
  const resources = { ...NO_RESOURCES };
  let oldest: number | null = null;
  for (const cluster of clusters) {
    for (const sync of SYNC_STATUSES) applications[sync] += cluster.summary.applications[sync];
    for (const status of RESOURCE_STATUSES) resources[status] += cluster.resources[status];
    if (cluster.driftSince !== null) oldest = Math.min(oldest ?? END_OF_TIME, cluster.driftSince);
  }
  const summaries = clusters.map(({ summary }) => summary);
  return {
    applications,
    resources,
    oldestDriftAt: isoTime(oldest),
    clusters: summaries,
    lastEventId: String(lastEventId),
  };
}

export async function listClusters(reader: Reader, paging: Query<"listClusters">): Promise<Page<ClusterSummary>> {
  const [after = ""] = readCursor(paging, byText) ?? [];
  const labelled = await onLabelledClusters(reader.db, paging.labelSelector);
  const clusters = await loadClusterTotals(reader, sql`cluster > ${after} and ${labelled}`);
  const { items, next } = pageOf(clusters, paging, ({ key }) => [key]);
  return { items: items.map(({ summary }) => summary), next };
}

export async function readCluster(reader: Reader, cluster: string): Promise<ClusterSummary> {
  const [found] = await loadClusterTotals(reader, sql`cluster = ${searchKey(cluster)}`);
  if (found === undefined) throw notFound("such cluster");
  return found.summary;
}

/** The gaps that overlap the range, newest first. */
export async function listGaps(reader: Reader, query: Query<"listGaps">): Promise<Page<Gap>> {
  requireOrdered(query);
  const { cluster, since, until } = query;
  const wanted = [
    await inScope(reader, "cluster"),
    await onLabelledClusters(reader.db, query.labelSelector),
    ...equalTo({ cluster }),
  ];
  if (since !== undefined) wanted.push(sql`(ended_at is null or ended_at >= ${since})`);
  if (until !== undefined) wanted.push(sql`started_at <= ${until}`);
  const { items, next } = await newestPage<GapStatement>(reader.db, "gaps", [allOf(wanted)], query);
  return { items: items.map(presentGap), next };
}

function presentGap({ id, cluster, startedAt, endedAt, reason }: GapStatement): Gap {
  return { id: String(id), cluster, startedAt: isoTime(startedAt), endedAt: isoTime(endedAt), reason };
}

export async function listUnmanaged(
  reader: Reader,
  query: Query<"listUnmanaged">,
  { cluster }: Params<"listUnmanaged">,
): Promise<Page<UnmanagedObject>> {
  const body = sql<string>`(select body from entries where id = heads.entry)`;
  const severities = query.severity && `"severity":"(${query.severity.join("|")})"`;
  const [after = ""] = readCursor(query, byText) ?? [];
  const partition = await requireCluster(reader, cluster);
  if (!reader.viewer.seesAllOf(cluster)) return { items: [], next: null };
  const rows = await reader.db
    .selectFrom("heads")
    .select(["sort_key", body.as("body")])
    .$if(severities !== undefined, (all) => all.where(sql<boolean>`${body} ~ ${severities}`))
    .where("parent", "=", objectParent(partition, true))
    .where("ended_at", "=", END_OF_TIME)
    .where("sort_key", ">", after)
    .orderBy("sort_key")
    .limit(query.limit + 1)
    .execute();
  const { items, next } = pageOf(rows, query, (row) => [row.sort_key ?? ""]);
  const objects = items.flatMap(({ body }) => {
    const { unmanaged } = parseStatement<ObjectStatement>(body);
    return unmanaged === undefined ? [] : [{ cluster, ...unmanaged }];
  });
  return { items: objects, next };
}
