import type { Episode } from "@driftline/api";
import type { Difference, Json } from "@driftline/model";
import { type ReactNode, useMemo } from "react";
import { useApi } from "../api/queries.ts";
import { resourceSegments } from "../routing/routes.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { ResourceLink } from "../ui/resource-name.tsx";
import { standingOfDrift } from "../ui/standing.ts";
import { Loading } from "../ui/states.tsx";
import { Badge, lookOf } from "../ui/status.tsx";
import { Elapsed } from "../ui/time.tsx";
import { usePastTime } from "../ui/time-filter.tsx";
import { SideBySide } from "../yaml/side-by-side.tsx";
import { YamlBlock } from "../yaml/yaml-block.tsx";
import { AcknowledgementPanel } from "./acknowledgement.tsx";
import { annotatedDiff } from "./annotated-diff.ts";
import { DifferenceNote, ResourceNote, type ResourceProps } from "./drift-notes.tsx";
import { UndoPanel } from "./undo-panel.tsx";

interface DriftCardProps extends ResourceProps {
  /** Its open episode, unless this is the past. */
  readonly episode: Episode | undefined;
}

/** One drifted resource: what changed, who did it and when, and how to undo it. */
export function DriftCard({ cluster, resource, episode }: DriftCardProps): ReactNode {
  const at = usePastTime();
  const address = { cluster, ...resourceSegments(resource) };
  const state = useApi("/clusters/{cluster}/resources/{group}/{kind}/{namespace}/{name}", { ...address, at });
  const live = state.data?.object;
  const standing = standingOfDrift(resource);
  return (
    <article className={`card drift-${standing}`}>
      <header className="card-header">
        <Badge look={lookOf(resource)} />
        <h2>
          <ResourceLink cluster={cluster} resource={resource} params={{ at }} />
        </h2>
        {standing !== "changed" && <span className="chip">{resource.status}</span>}
        {episode && (
          <span className="muted card-aside">
            for <Elapsed since={episode.openedAt} />
          </span>
        )}
        {episode && <AcknowledgementPanel episode={episode} />}
      </header>
      {resource.warnings?.map((warning) => (
        <p key={warning} className="card-warning">
          {warning}
        </p>
      ))}
      {!resource.differences?.length ? (
        <>
          <ResourceNote cluster={cluster} resource={resource} />
          <FoldedYaml summary="Live object" value={live} />
          <FoldedYaml summary="What the source declares" value={resource.desired} />
        </>
      ) : state.isPending ? (
        <Loading what="the object" />
      ) : (
        // The differences hold their own values, so they are shown even if the object could not be read.
        <Differences cluster={cluster} resource={resource} live={live} />
      )}
      {!at && <UndoPanel cluster={cluster} resource={resource} />}
    </article>
  );
}

function FoldedYaml({ summary, value }: { readonly summary: string; readonly value: Json | undefined }): ReactNode {
  if (!value) return null;
  return (
    <Disclosure summary={summary}>
      <YamlBlock value={value} />
    </Disclosure>
  );
}

function Differences({ cluster, resource, live }: ResourceProps & { readonly live?: Json }): ReactNode {
  // Time runs from left to right, so a pending deploy has the live object first.
  const pending = resource.cause === "source";
  const { rows, notes } = useMemo(() => {
    const diff = annotatedDiff(live, resource.differences ?? []);
    const explain = (each: Difference): ReactNode => (
      <DifferenceNote key={each.change + each.path} cluster={cluster} resource={resource} difference={each} />
    );
    return {
      rows: pending ? diff.rows.map((row) => ({ ...row, left: row.right, right: row.left })) : diff.rows,
      notes: new Map([...diff.notes].map(([at, pinned]) => [at, pinned.map(explain)])),
    };
  }, [cluster, resource, live, pending]);
  return <SideBySide titles={pending ? ["Live", "Once deployed"] : ["Desired", "Live"]} rows={rows} notes={notes} />;
}
