import type { Timeline, TimelineBucket } from "@driftline/model";
import { sql } from "kysely";
import { isoTime } from "../record/keys.ts";
import { type EpisodeFilter, matchingEpisodes } from "./episodes.ts";
import { requireOrdered } from "./paging.ts";
import { type Reader, windowStart } from "./reader.ts";

const DEFAULT_SPAN_MS = 24 * 60 * 60 * 1000;

export type TimelineQuery = Pick<
  EpisodeFilter,
  "cluster" | "application" | "kind" | "namespace" | "status" | "since" | "until"
> & {
  readonly buckets: number;
};

/** Episodes over time, in buckets of one length. A range that reaches past the retention window is cut to it. */
export async function readTimeline(reader: Reader, { buckets, ...query }: TimelineQuery): Promise<Timeline> {
  const until = query.until ?? reader.now;
  const asked = query.since ?? until - DEFAULT_SPAN_MS;
  requireOrdered({ since: asked, until });
  const since = Math.min(Math.max(asked, await windowStart(reader)), until);
  const step = Math.max(1, Math.ceil((until - since) / buckets));
  const filter = await matchingEpisodes(reader, { ...query, since: undefined, until });
  // What came before the range is in bucket -1, and its last instant is in the last bucket.
  const bucketOf = (column: string) => {
    const time = sql.ref(column);
    return sql`case when ${time} < ${since} then -1 when ${time} <= ${until} then least((${time} - ${since}) / ${step}, ${buckets - 1}) end`;
  };
  const { rows } = await sql<{ opened: number; closed: number | null; count: number }>`
    select ${bucketOf("at")} as opened, ${bucketOf("closed_at")} as closed, count(*) as count
    from (
      select at, closed_at from episodes where closed_at is null and ordinal = 0 and ${filter}
      union all
      select at, closed_at from episodes where closed_at >= ${since} and ordinal = 0 and ${filter}
    ) overlapping
    group by 1, 2`.execute(reader.db);

  const opened = new Map<number, number>();
  const closed = new Map<number | null, number>();
  for (const row of rows) {
    opened.set(row.opened, (opened.get(row.opened) ?? 0) + row.count);
    closed.set(row.closed, (closed.get(row.closed) ?? 0) + row.count);
  }
  let open = opened.get(-1) ?? 0;
  const series = Array.from({ length: buckets }, (_, index): TimelineBucket => {
    const counts = { opened: opened.get(index) ?? 0, closed: closed.get(index) ?? 0 };
    open += counts.opened - counts.closed;
    return { at: isoTime(since + index * step), ...counts, open };
  });
  return { since: isoTime(since), until: isoTime(until), stepSeconds: step / 1000, buckets: series };
}
