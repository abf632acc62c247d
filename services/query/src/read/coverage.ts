import type { Coverage, Page } from "@driftline/api";
import { type ClusterStatement, END_OF_TIME, type GapStatement, isoTime, parseStatement } from "@driftline/history";
import { sql } from "kysely";
import { allOf, equalTo } from "./filters.ts";
import { onLabelledClusters } from "./labels.ts";
import { CLUSTER_BODY } from "./latest.ts";
import { byText, pageOf, readCursor, requireOrdered } from "./paging.ts";
import { type Query, type Reader, windowStart } from "./reader.ts";
import { inScope } from "./scope.ts";
import { IS_STALE, STALE_REASON } from "./staleness.ts";

const DEFAULT_SPAN_MS = 24 * 60 * 60 * 1000;
const ALWAYS = -END_OF_TIME;

type Period = Pick<GapStatement, "startedAt" | "endedAt" | "reason">;

interface CoverageRow {
  readonly cluster: string;
  readonly status: string;
  /** The time of its earliest entry, and the body of the earliest that has it in sight. */
  readonly known_at: number;
  readonly first_sight: string | null;
  readonly unconfirmed_since: number | null;
  readonly gaps: string[] | null;
}

/** For each cluster, the parts of a period in which changes could go unseen. The future is left out. */
export async function listCoverage(reader: Reader, query: Query<"listCoverage">): Promise<Page<Coverage>> {
  const { cluster, labelSelector, until: asked = reader.now } = query;
  const since = query.since ?? asked - DEFAULT_SPAN_MS;
  requireOrdered({ since, until: asked });
  const until = Math.max(since, Math.min(asked, reader.now));
  const [after = ""] = readCursor(query, byText) ?? [];
  const wanted = allOf([
    await inScope(reader, "cluster"),
    await onLabelledClusters(reader.db, labelSelector),
    ...equalTo({ cluster }),
  ]);
  const { rows } = await sql<CoverageRow>`
    select cluster, ${CLUSTER_BODY} as status, known_at, case when ${IS_STALE} then heard_at end as unconfirmed_since,
      (select body from entries where subject = 'c' || number and strpos(body, '"state":"Watching"') > 0
       order by at, id limit 1) as first_sight,
      (select json_agg((select body from entries where id = entry) order by started_at) from gaps
       where cluster = partitions.cluster and started_at <= ${until} and (ended_at is null or ended_at >= ${since})) as gaps
    from partitions, lateral (select min(at) as known_at from entries where subject = 'c' || number) earliest
    where ${wanted} and cluster > ${after} and known_at is not null
    order by cluster limit ${query.limit + 1}`.execute(reader.db);

  const keptFrom = await windowStart(reader);
  const { items, next } = pageOf(rows, query, (row) => [row.cluster]);
  const coverages = items.map((row): Coverage => {
    const status = parseStatement<ClusterStatement>(row.status);
    const periods = within(unwatchedPeriods(row, status, keptFrom), since, until);
    const unwatchedMs = periods.reduce((sum, { startedAt, endedAt }) => sum + (endedAt ?? until) - startedAt, 0);
    return {
      cluster: status.verdict.name,
      since: isoTime(since),
      until: isoTime(until),
      watchedSeconds: (until - since - unwatchedMs) / 1000,
      unwatchedSeconds: unwatchedMs / 1000,
      unwatched: periods.map(({ startedAt, endedAt, reason }) => ({
        startedAt: isoTime(startedAt),
        endedAt: isoTime(endedAt ?? (until < reader.now ? until : null)),
        reason,
      })),
    };
  });
  return { items: coverages, next };
}

/** In the order of their starts. They may overlap. */
function unwatchedPeriods(row: CoverageRow, { verdict, since }: ClusterStatement, keptFrom: number): Period[] {
  const periods: Period[] = (row.gaps ?? []).map((body) => parseStatement<GapStatement>(body));
  const firstSight = row.first_sight === null ? END_OF_TIME : parseStatement<ClusterStatement>(row.first_sight).since;
  const firstTried = Math.min(firstSight, periods[0]?.startedAt ?? END_OF_TIME);
  const add = (startedAt: number, endedAt: number | null, reason: string) =>
    periods.push({ startedAt, endedAt, reason });
  if (row.known_at < keptFrom) add(ALWAYS, keptFrom, "it is before the retention window");
  add(ALWAYS, firstTried === END_OF_TIME ? null : firstTried, "it was not watched yet");
  if (verdict.state === "Retired") add(since, null, "it was retired");
  else if (row.unconfirmed_since !== null) add(row.unconfirmed_since, null, STALE_REASON);
  return periods.sort((left, right) => left.startedAt - right.startedAt);
}

/** Cuts each period to the range, and to what no earlier one covers. */
function within(periods: readonly Period[], since: number, until: number): Period[] {
  let covered = since;
  return periods.flatMap(({ startedAt, endedAt, reason }) => {
    const [start, end] = [Math.max(startedAt, covered), Math.min(endedAt ?? until, until)];
    if (end <= start) return [];
    covered = end;
    return [{ startedAt: start, endedAt: endedAt === null ? null : end, reason }];
  });
}
