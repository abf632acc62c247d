import type { Episode, Gap } from "@driftline/api";
import type { ReactNode } from "react";
import { formatMoment, formatTick, MINUTE } from "../format/time.ts";
import { counted } from "../format/words.ts";
import { navigate } from "../routing/location.ts";
import { applicationHref } from "../routing/routes.ts";
import { lookOf } from "../ui/status.tsx";
import { useNow } from "../ui/time.tsx";
import { lanesOf, momentOf, placeOn } from "./timeline-model.ts";

interface LanesProps {
  readonly episodes: readonly Episode[];
  readonly gaps: readonly Gap[];
  readonly since: string | undefined;
  readonly until: string | undefined;
  readonly showCluster: boolean;
}

const MOST_LANES = 8;

/** Episodes and gaps along a time axis. The list below it holds the same, for the keyboard and screen readers. */
export function Lanes({ episodes, gaps, since, until, showCluster }: LanesProps): ReactNode {
  const now = useNow();
  const all = lanesOf(episodes);
  const lanes = all.slice(0, MOST_LANES);
  if (lanes.length === 0) return null;
  const to = until ? Date.parse(until) : now;
  const earliest = Math.min(...lanes.flatMap((lane) => lane.episodes.map(({ openedAt }) => Date.parse(openedAt))));
  const from = Math.min(since ? Date.parse(since) : earliest - (to - earliest) / 20, to - MINUTE);
  const isInView = ({ endedAt }: Gap): boolean => endedAt === null || Date.parse(endedAt) > from;
  const hatch = ({ id, startedAt, endedAt, reason }: Gap): ReactNode => (
    <i key={id} className="lane-gap" style={placeOn({ from, to }, startedAt, endedAt)} title={reason} />
  );

  return (
    <div className="card lanes" aria-hidden="true">
      {lanes.map(({ key, label, cluster, episodes: bars }) => (
        <div key={key} className="lane">
          <span className="truncate" title={label}>
            {label}
            {showCluster && <span className="muted"> on {cluster}</span>}
          </span>
          <div className="lane-track">
            {gaps.filter((gap) => gap.cluster === cluster && isInView(gap)).map(hatch)}
            {bars.map((episode) => (
              <button
                key={episode.id}
                type="button"
                tabIndex={-1}
                className={`lane-bar lane-${lookOf(episode).tone} ${episode.closedAt ? "lane-closed" : ""}`}
                style={placeOn({ from, to }, episode.openedAt, episode.closedAt)}
                title={`${episode.status} from ${formatMoment(Date.parse(episode.openedAt))}`}
                onClick={() => navigate(applicationHref(cluster, episode.application, { at: momentOf(episode) }))}
              />
            ))}
          </div>
        </div>
      ))}
      <div className="lane lane-axis">
        <span>{all.length > lanes.length && `and ${counted(all.length - lanes.length, "more resource")}`}</span>
        <div>
          <span>{formatTick(from)}</span>
          <span className="lane-keys">
            <i className="lane-bar" /> open <i className="lane-bar lane-closed" /> closed <i className="lane-gap" /> gap
          </span>
          <span>{until ? formatTick(to) : "now"}</span>
        </div>
      </div>
    </div>
  );
}
