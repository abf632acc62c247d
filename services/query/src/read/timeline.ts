import type { Timeline, TimelineBucket } from "@driftline/api";
import { isoTime } from "@driftline/history";
import { type RawBuilder, sql } from "kysely";
import { TALLY_SPANS } from "../store/tables.ts";
import { matchingEpisodes } from "./episodes.ts";
import type { Filter } from "./filters.ts";
import { requireOrdered } from "./paging.ts";
import { type Query, type Reader, windowStart } from "./reader.ts";

const DEFAULT_SPAN_MS = 24 * 60 * 60 * 1000;

/** Rows of `time`, `opened` and `closed`. Over those up to any edge of a bucket, the difference is how many were open. */
type Moments = RawBuilder<unknown>;

/** Episodes over time, in buckets of one length. A range that reaches past the retention window is cut to it. */
export async function readTimeline(reader: Reader, query: Query<"getTimeline">): Promise<Timeline> {
  const { buckets, since: start, until = reader.now, ...filter } = query;
  const asked = start ?? until - DEFAULT_SPAN_MS;
  requireOrdered({ since: asked, until });
  const since = Math.min(Math.max(asked, await windowStart(reader)), until);
  const step = Math.max(1, Math.ceil((until - since) / buckets));
  const starts = Array.from({ length: buckets }, (_, index) => since + index * step);
  const isOfAll = reader.viewer.seesAll && Object.values(filter).every((value) => value === undefined);
  const moments = isOfAll ? allMoments([...starts, until + 1]) : await momentsOf(reader, { ...filter, until }, since);

  // What came before the range is in bucket -1, and its last instant is in the last bucket.
  const { rows } = await sql<{ bucket: number; opened: number; closed: number }>`
    select case when time < ${since} then -1 else least((time - ${since}) / ${step}, ${buckets - 1}) end as bucket,
           sum(opened) as opened, sum(closed) as closed
    from (${moments}) moments(time, opened, closed)
    where time <= ${until}
    group by 1`.execute(reader.db);

  const byBucket = new Map(rows.map((row) => [row.bucket, row]));
  const before = byBucket.get(-1);
  let open = before === undefined ? 0 : before.opened - before.closed;
  const series = starts.map((at, index): TimelineBucket => {
    const { opened = 0, closed = 0 } = byBucket.get(index) ?? {};
    open += opened - closed;
    return { at: isoTime(at), opened, closed, open };
  });
  return { since: isoTime(since), until: isoTime(until), stepSeconds: step / 1000, buckets: series };
}

/** Each hour's tally. An hour with an edge inside it gives way to its minutes, such a minute to its seconds, and such a second to its episodes. */
function allMoments(edges: readonly number[]): Moments {
  const [hour, minute, second] = TALLY_SPANS;
  const cut = (span: number): number[] => [
    ...new Set(edges.filter((edge) => edge % span !== 0).map((edge) => edge - (edge % span))),
  ];
  const tallies = (span: number): Moments =>
    sql`select at, opened, closed from episode_tallies where span = ${span} and at <> all (${cut(span)})`;
  // `offset 0` has each looked up: the planner cannot tell how few rows a range from a list holds.
  const insideEach = (span: number, time: string, moments: Moments): Moments => sql`
    select inside.* from unnest(${cut(span)}::bigint[]) start,
      lateral (${moments} and ${sql.ref(time)} >= start and ${sql.ref(time)} < start + ${span} offset 0) inside`;
  const parts = [
    tallies(hour),
    insideEach(hour, "at", tallies(minute)),
    insideEach(minute, "at", tallies(second)),
    insideEach(second, "at", sql`select at, 1, 0 from episodes where ordinal = 0`),
    insideEach(second, "closed_at", sql`select closed_at, 0, 1 from episodes where ordinal = 0`),
  ];
  return sql.join(parts, sql` union all `);
}

/** The opening and the closing of each episode that matches, and had not ended by `since`. */
async function momentsOf(reader: Reader, filter: Filter, since: number): Promise<Moments> {
  const matches = await matchingEpisodes(reader, filter);
  return sql`
    select moment.* from (
      select at, closed_at from episodes where closed_at is null and ordinal = 0 and ${matches}
      union all
      select at, closed_at from episodes where closed_at >= ${since} and ordinal = 0 and ${matches}
    ) overlapping, lateral (values (at, 1, 0), (closed_at, 0, 1)) moment`;
}
