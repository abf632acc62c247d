import type { ApplicationSummary, ClusterSummary, Page } from "@driftline/api";
import { type ClusterStatement, type GapStatement, isoTime, parseStatement } from "@driftline/history";
import { NO_RESOURCES, RESOURCE_STATUSES, type StringMap } from "@driftline/model";
import { matchesSelector } from "@driftline/rules";
import { sql } from "kysely";
import { byClusterAndName, namedLike, summarize } from "./application-summaries.ts";
import { type ClusterTotals, visibleVerdict } from "./clusters.ts";
import { allOf, equalTo } from "./filters.ts";
import { pageOf, readCursor } from "./paging.ts";
import { type Query, type Reader, requireInWindow } from "./reader.ts";
import { inScope } from "./scope.ts";
import { IN_GAP_REASON, wasLongBlind } from "./staleness.ts";

// The projections hold only the present, so the fleet at an earlier time is read from each subject's entry at that time.

const CHUNK = 500;

type SummaryFilter = Partial<Query<"listApplications">>;

interface PastCluster extends ClusterStatement {
  /** The time lies deep in a gap, whatever the record said. */
  readonly blind: boolean;
  /** The gap in which the time lies. It begins at the last sign of life, before the cluster is called blind. */
  readonly gap: GapStatement | undefined;
}

interface PastApplication {
  readonly key: readonly [string, string];
  readonly summary: ApplicationSummary;
}

export async function listPastApplications(
  reader: Reader,
  at: number,
  query: Query<"listApplications">,
): Promise<Page<ApplicationSummary>> {
  const clusters = await clustersAt(reader, at);
  const found: PastApplication[] = [];
  for await (const application of applicationsAt(reader, at, clusters, query, readCursor(query, byClusterAndName))) {
    if (matches(application.summary, clusters.get(application.key[0])?.verdict.labels, query)) found.push(application);
    if (found.length > query.limit) break;
  }
  const { items, next } = pageOf(found, query, ({ key }) => key);
  return { items: items.map(({ summary }) => summary), next };
}

export async function loadPastTotals(reader: Reader, at: number): Promise<ClusterTotals[]> {
  const clusters = await clustersAt(reader, at);
  const applications = new Map<string, ApplicationSummary[]>([...clusters.keys()].map((key) => [key, []]));
  for await (const { key, summary } of applicationsAt(reader, at, clusters, {}))
    applications.get(key[0])?.push(summary);
  return [...clusters].map(([key, cluster]) => totalsOf(reader, key, cluster, applications.get(key) ?? []));
}

async function clustersAt(reader: Reader, at: number): Promise<Map<string, PastCluster>> {
  await requireInWindow(reader, "at", at);
  const { rows } = await sql<{ cluster: string; body: string; blind: boolean | null; gap: string | null }>`
    select cluster, body, ${wasLongBlind(sql.ref("partitions.cluster"), at)} as blind, (
      select (select body from entries where id = entry and (ended_at is null or ended_at > ${at})) from gaps
      where gaps.cluster = partitions.cluster and started_at <= ${at} order by started_at desc, gaps.id desc limit 1
    ) as gap
    from partitions, lateral (
      select body from entries where subject = 'c' || number and at <= ${at} order by at desc, id desc limit 1
    ) latest
    where ${await inScope(reader, "cluster")} order by cluster`.execute(reader.db);
  return new Map(
    rows.map(({ cluster, body, blind, gap }) => [
      cluster,
      {
        ...parseStatement<ClusterStatement>(body),
        blind: blind === true,
        gap: gap === null ? undefined : parseStatement<GapStatement>(gap),
      },
    ]),
  );
}

async function* applicationsAt(
  reader: Reader,
  at: number,
  clusters: ReadonlyMap<string, PastCluster>,
  { cluster, q }: SummaryFilter,
  start: readonly [string, string] = ["", ""],
): AsyncGenerator<PastApplication> {
  const wanted = allOf([await inScope(reader, "cluster", "name"), namedLike(q), ...equalTo({ cluster })]);
  for (let after = start; ; ) {
    const { rows } = await sql<{ cluster: string; name: string; at: number; body: string }>`
      select cluster, name, at, body from applications, lateral (
        select at, kind, body from entries where subject = applications.subject and at <= ${at} order by at desc, id desc limit 1
      ) latest
      where kind = 'application' and ${wanted} and (cluster, name) > (${after[0]}, ${after[1]})
      order by cluster, name limit ${CHUNK}`.execute(reader.db);
    for (const row of rows) {
      after = [row.cluster, row.name];
      yield { key: after, summary: summarize(row, clusters.get(row.cluster)?.blind ? IN_GAP_REASON : undefined) };
    }
    if (rows.length < CHUNK) return;
  }
}

function matches(summary: ApplicationSummary, inherited: StringMap | undefined, filter: SummaryFilter): boolean {
  const { sync, cause, severity, labelSelector } = filter;
  return (
    (sync === undefined || summary.sync === sync) &&
    (cause?.some((wanted) => wanted === summary.cause) ?? true) &&
    (severity?.some((wanted) => wanted === summary.severity) ?? true) &&
    matchesSelector(labelSelector, { ...inherited, ...summary.labels })
  );
}

function totalsOf(
  { viewer }: Reader,
  key: string,
  { verdict, since, gap }: PastCluster,
  applications: readonly ApplicationSummary[],
): ClusterTotals {
  const bySync = { Synced: 0, OutOfSync: 0, Unknown: 0 };
  const resources = { ...NO_RESOURCES };
  let driftSince: number | null = null;
  for (const application of applications) {
    bySync[application.sync]++;
    for (const status of RESOURCE_STATUSES) resources[status] += application.counts[status];
    if (application.driftSince !== null)
      driftSince = Math.min(driftSince ?? Infinity, Date.parse(application.driftSince));
  }
  const summary: ClusterSummary = {
    ...visibleVerdict(viewer, verdict),
    since: isoTime(since),
    ...(gap && verdict.state === "Watching" && { state: "Blind", reason: gap.reason, since: isoTime(gap.startedAt) }),
    applications: bySync,
  };
  return { key, summary, resources, driftSince };
}
