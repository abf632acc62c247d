import type { EarlierDifference, Episode, EpisodeEnding } from "@driftline/api";
import type { Difference } from "@driftline/model";
import type { ReactNode } from "react";
import { formatBetween } from "../format/time.ts";
import { Link } from "../routing/link.tsx";
import { applicationHref } from "../routing/routes.ts";
import { ResourceLink } from "../ui/resource-name.tsx";
import { describeDrift, worstFirst } from "../ui/standing.ts";
import { lookOf, Mark } from "../ui/status.tsx";
import { Clock, Elapsed } from "../ui/time.tsx";
import { Writer } from "../ui/writer.tsx";
import { ValueChange } from "../yaml/value-change.tsx";
import { Fields, InApplication, InGap, type RowProps } from "./row-parts.tsx";
import { momentOf } from "./timeline-model.ts";

const ENDINGS: { readonly [ending in EpisodeEnding]: string } = {
  reverted: "Reverted",
  deployed: "Deployed",
  "source-changed": "The source came to agree",
  deleted: "Deleted",
  ignored: "Accepted",
  superseded: "Became another drift",
  untracked: "Left the application",
  "application-removed": "Application removed",
};

export function EpisodeList({ episodes }: { readonly episodes: readonly Episode[] }): ReactNode {
  return (
    <ol>
      {episodes.map((episode) => (
        <li key={episode.id} className="entry entry-untimed">
          <EpisodeRow episode={episode} withApplication />
        </li>
      ))}
    </ol>
  );
}

/** Each difference has its own writer and time, so the row's first line names a person only if there are none. */
export function EpisodeRow({ episode, withApplication }: RowProps & { readonly episode: Episode }): ReactNode {
  const { cluster, application, resource, differences, earlier, openedAt, closedAt } = episode;
  const look = lookOf(episode);
  return (
    <>
      <span className={closedAt === null ? "entry-mark" : "entry-mark entry-closed"}>
        <Mark look={look} />
      </span>
      <div className="entry-body">
        <p>
          <strong>{describeDrift(episode)}</strong> <ResourceLink cluster={cluster} resource={resource} />{" "}
          {withApplication && <InApplication cluster={cluster} application={application} />}{" "}
          {differences.length === 0 && <Writer user={episode.user} manager={episode.manager} />}{" "}
          {episode.gap && <InGap />}
          {episode.acknowledgement && (
            <span className="chip" title={episode.acknowledgement.reason}>
              Acknowledged
            </span>
          )}
        </p>
        <Fields>
          {[...worstFirst(differences), ...earlier.toReversed()].map((difference) => (
            <DifferenceLine
              key={[difference.path, difference.change, difference.since].join()}
              difference={difference}
              openedAt={openedAt}
            />
          ))}
        </Fields>
      </div>
      <div className="entry-aside">
        {closedAt === null ? (
          <span className={`tone-${look.tone}`}>
            Open for <Elapsed since={openedAt} />
          </span>
        ) : (
          <Ending episode={episode} closedAt={closedAt} />
        )}
        <Link href={applicationHref(cluster, application, { at: momentOf(episode) })}>
          {closedAt === null ? "See it" : "See it as it was"}
        </Link>
      </div>
    </>
  );
}

function Ending({ episode, closedAt }: { episode: Episode; closedAt: string }): ReactNode {
  const { ending, openedAt, closedInGap } = episode;
  return (
    <span className="muted">
      {ending ? ENDINGS[ending] : "Closed"} {closedInGap ? "in a gap, by" : "at"}{" "}
      <Clock time={closedAt} beside={openedAt} />, after {closedInGap && "at most "}
      {formatBetween(openedAt, closedAt)}
    </span>
  );
}

interface DifferenceLineProps {
  readonly difference: Difference | EarlierDifference;
  readonly openedAt: string;
}

function DifferenceLine({ difference, openedAt }: DifferenceLineProps): ReactNode {
  const { path, cause, desired, live, user, manager, since, gap } = difference;
  const until = "until" in difference && (
    <>
      , until <Clock time={difference.until} beside={openedAt} />
    </>
  );
  // The arrow points forward in time: a deploy will take the live value to the source's.
  if (cause === "source") {
    return (
      <ValueChange path={path} from={live} to={desired}>
        awaiting a deploy{until}
      </ValueChange>
    );
  }
  return (
    <ValueChange path={path} from={desired} to={live}>
      <Writer user={user} manager={manager} />{" "}
      {since && (
        <>
          {gap ? "in a gap, found at" : "at"} <Clock time={since} beside={openedAt} />
        </>
      )}
      {until}
    </ValueChange>
  );
}
