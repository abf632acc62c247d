import type { Coverage, Timeline } from "@driftline/api";
import { type KeyboardEvent, type MouseEvent, type ReactNode, useState } from "react";
import type { ClusterFilter } from "../clusters/sight.ts";
import { formatTick, SECOND } from "../format/time.ts";
import { formatCount } from "../format/words.ts";
import { placeOn } from "../history/timeline-model.ts";
import { navigate } from "../routing/location.ts";
import { hrefOf } from "../routing/routes.ts";
import { axisTop, bucketAt, stepPath } from "./chart-geometry.ts";

interface ChartProps {
  readonly timeline: Timeline;
  readonly range: string;
  /** What to call the time at which it ends. */
  readonly end: "now" | "then";
  readonly filter: ClusterFilter;
  /** Something is out of sight, so more may be open than is counted. */
  readonly partial: boolean;
  readonly coverage: readonly Coverage[];
}

/** Open episodes as a line, with bars below for new ones. Pointing reads a bucket; choosing it opens its history. */
export function StepChart({ timeline, range, end, filter, partial, coverage }: ChartProps): ReactNode {
  const { buckets, stepSeconds } = timeline;
  const [pointed, point] = useState<number>();
  const last = buckets.length - 1;
  const levels = buckets.map(({ open }) => open);
  const top = axisTop(Math.max(...levels));
  const line = stepPath(levels, top);
  const busiest = Math.max(...buckets.map(({ opened }) => opened));
  const bars = buckets.map(({ opened }, at) =>
    opened > 0 ? `M${at + 0.2} 1v${-(0.2 + (0.8 * opened) / busiest)}h0.6V1z` : "",
  );

  const bucket = buckets[pointed ?? last];
  const read = pointed === undefined || !bucket ? buckets : [bucket];
  const total = (key: "opened" | "closed"): string => formatCount(read.reduce((sum, each) => sum + each[key], 0));
  const when = pointed === undefined || !bucket ? end : formatTick(Date.parse(bucket.at));
  const open = formatCount(bucket?.open ?? 0);

  function showHistory(at: number): void {
    const since = buckets[at]?.at;
    if (!since) return;
    const until = new Date(Date.parse(since) + stepSeconds * SECOND).toISOString();
    navigate(hrefOf({ kind: "history" }, { cluster: filter.cluster, label: filter.labelSelector, since, until }));
  }

  function under({ clientX, currentTarget }: MouseEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return bucketAt((clientX - left) / width, buckets.length);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const at = pointed ?? last;
    const moves: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last };
    const next = moves[event.key];
    if (event.key === "Enter") showHistory(at);
    if (next === undefined) return;
    event.preventDefault();
    point(Math.max(Math.min(next, last), 0));
  }

  return (
    <>
      <p className="chart-readout">
        <span>
          <strong>{open}</strong> {partial && pointed === undefined ? "seen" : "open"} {when}
        </span>
        <span className="chart-key">{total("opened")} opened</span>
        <span>{total("closed")} closed</span>
      </p>
      <div className="chart">
        <div className="chart-y" aria-hidden="true">
          <span>{formatCount(top)}</span>
          <span>{formatCount(top / 2)}</span>
          <span>0</span>
        </div>
        <div
          className="chart-plot"
          role="slider"
          tabIndex={0}
          aria-label="Drift over time"
          aria-valuemin={0}
          aria-valuemax={last}
          aria-valuenow={pointed ?? last}
          aria-valuetext={`${open} open ${when}; ${total("opened")} opened, ${total("closed")} closed`}
          onMouseMove={(event) => point(under(event))}
          onMouseLeave={() => point(undefined)}
          onBlur={() => point(undefined)}
          onClick={(event) => showHistory(under(event))}
          onKeyDown={onKeyDown}
        >
          <svg viewBox={`0 0 ${buckets.length} ${top}`} preserveAspectRatio="none" aria-hidden="true">
            <path className="chart-rule" d={[0, top / 2, top].map((y) => `M0 ${y}H${buckets.length}`).join("")} />
            <path className="chart-area" d={`${line}V${top}H0z`} />
            <path className="chart-line" d={line} />
            {pointed !== undefined && <rect className="chart-cursor" x={pointed} width={1} height={top} />}
          </svg>
          <svg className="chart-bars" viewBox={`0 0 ${buckets.length} 1`} preserveAspectRatio="none" aria-hidden="true">
            <path d={bars.join("")} />
          </svg>
          <Unwatched timeline={timeline} coverage={coverage} />
        </div>
        <div className="chart-x" aria-hidden="true">
          <span>{range} earlier</span>
          <span>{end}</span>
        </div>
      </div>
    </>
  );
}

/** Hatches over the line at the times at which a count of none says nothing: the darker, the more clusters were out of sight. */
function Unwatched({ timeline, coverage }: Pick<ChartProps, "timeline" | "coverage">): ReactNode {
  const axis = { from: Date.parse(timeline.since), to: Date.parse(timeline.until) };
  return coverage.flatMap(({ cluster, unwatched }) =>
    unwatched.map(({ startedAt, endedAt, reason }) => (
      <i
        key={cluster + startedAt}
        className="lane-gap"
        style={{ ...placeOn(axis, startedAt, endedAt), opacity: 1 / coverage.length }}
        title={`${cluster} was not watched: ${reason}`}
      />
    )),
  );
}
