import type { Change, Deploy, Gap } from "@driftline/api";
import type { ReactNode } from "react";
import { formatBetween } from "../format/time.ts";
import { counted } from "../format/words.ts";
import { Link } from "../routing/link.tsx";
import { applicationHref, hrefOf } from "../routing/routes.ts";
import { Icon } from "../ui/icon.tsx";
import { ResourceLink } from "../ui/resource-name.tsx";
import { Revision } from "../ui/revision.tsx";
import { Clock, Elapsed } from "../ui/time.tsx";
import { Writer } from "../ui/writer.tsx";
import { ValueChange } from "../yaml/value-change.tsx";
import { ConflictSummary } from "./conflicts.tsx";
import { EpisodeRow } from "./episode-row.tsx";
import { Fields, InApplication, InGap, type RowProps } from "./row-parts.tsx";
import type { TimelineItem } from "./timeline-model.ts";

export function TimelineRow({ item, withApplication }: RowProps & { readonly item: TimelineItem }): ReactNode {
  return (
    <li className={`entry entry-${item.kind}`}>
      <Clock time={item.at} beside={item.at} />
      {item.kind === "episode" && <EpisodeRow episode={item.record} withApplication={withApplication} />}
      {item.kind === "change" && <ChangeRow change={item.record} withApplication={withApplication} />}
      {item.kind === "deploy" && <DeployRow deploy={item.record} withApplication={withApplication} />}
      {item.kind === "conflict" && (
        <>
          <Icon name="conflict" className="tone-drift" />
          <ConflictSummary conflict={item.record} withApplication={withApplication} />
        </>
      )}
      {item.kind === "gap" && <GapRow gap={item.record} />}
    </li>
  );
}

function ChangeRow({ change, withApplication }: RowProps & { readonly change: Change }): ReactNode {
  const { id, cluster, resource, applications, manager, user, fields } = change;
  return (
    <>
      <Icon name="edit" className="muted" />
      <div className="entry-body">
        <p>
          <span className="capitalized">{change.change}</span> <ResourceLink cluster={cluster} resource={resource} />{" "}
          {withApplication && <InApplication cluster={cluster} application={applications[0]} />}{" "}
          <Writer user={user} manager={manager} /> {change.gap && <InGap />}
        </p>
        <Fields>
          {fields.map(({ path, from, to }) => (
            <ValueChange key={path} path={path} from={from} to={to} />
          ))}
        </Fields>
      </div>
      <div className="entry-aside">
        {applications[0] && (
          <Link href={applicationHref(cluster, applications[0], { at: change.at })}>See it as it was</Link>
        )}
        <Link href={hrefOf({ kind: "resource", cluster, resource }, { to: id })}>Compare</Link>
      </div>
    </>
  );
}

function DeployRow({ deploy, withApplication }: RowProps & { readonly deploy: Deploy }): ReactNode {
  const { cluster, application, at, from, to, commit, user, resources, gap } = deploy;
  return (
    <>
      <Icon name="deploy" className="tone-pending" />
      <div className="entry-body">
        <p>
          <strong>Deployed</strong>{" "}
          {from && (
            <>
              <Revision revision={from} /> →{" "}
            </>
          )}
          <Revision revision={to} /> {withApplication && <InApplication cluster={cluster} application={application} />}{" "}
          <Writer user={user} /> {gap && <InGap />}
        </p>
        {commit && (
          <p className="muted">
            <bdi>{commit.subject}</bdi> (<bdi>{commit.author}</bdi>)
          </p>
        )}
      </div>
      <div className="entry-aside">
        {resources.length > 0 && <span className="muted">{counted(resources.length, "resource")}</span>}
        <Link href={applicationHref(cluster, application, { at })}>See it as it was</Link>
      </div>
    </>
  );
}

function GapRow({ gap: { cluster, startedAt, endedAt, reason } }: { readonly gap: Gap }): ReactNode {
  return (
    <>
      <Icon name="blind" className="tone-unknown" />
      <div className="entry-body">
        <p>
          <strong>Gap</strong> <Link href={hrefOf({ kind: "cluster", cluster })}>{cluster}</Link>{" "}
          {endedAt === null ? (
            <>
              has been out of sight for <Elapsed since={startedAt} />
            </>
          ) : (
            <>
              was out of sight for {formatBetween(startedAt, endedAt)}, until{" "}
              <Clock time={endedAt} beside={startedAt} />
            </>
          )}
          : <span className="muted">{reason}</span>
        </p>
      </div>
    </>
  );
}
