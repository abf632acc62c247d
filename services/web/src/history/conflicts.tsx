import type { Conflict } from "@driftline/api";
import type { ReactNode } from "react";
import type { Input } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { counted, listed } from "../format/words.ts";
import { FieldPath } from "../ui/field-path.tsx";
import { ResourceLink } from "../ui/resource-name.tsx";
import { Notice } from "../ui/states.tsx";
import { Clock } from "../ui/time.tsx";
import { InApplication, type RowProps } from "./row-parts.tsx";

const MOST_NAMED = 3;

export function ConflictSummary({ conflict, withApplication }: RowProps & { readonly conflict: Conflict }): ReactNode {
  const { cluster, application, resource, path, managers, rounds, startedAt, endedAt } = conflict;
  return (
    <p>
      <strong>Conflict</strong> over <FieldPath path={path} short /> of{" "}
      <ResourceLink cluster={cluster} resource={resource} />
      {withApplication && (
        <>
          {" "}
          <InApplication cluster={cluster} application={application} />
        </>
      )}
      : <bdi>{listed(managers, "more manager")}</bdi> {endedAt ? "took" : "keep taking"} it from each other,{" "}
      {counted(rounds, "round")}{" "}
      {endedAt ? (
        <>
          until <Clock time={endedAt} beside={startedAt} />
        </>
      ) : (
        "so far"
      )}
      .
    </p>
  );
}

/** A field in conflict is in sync half of the time, so its verdict alone would hide the trouble. */
export function ConflictNotice(filter: Input<"/conflicts">): ReactNode {
  const conflicts = useApi("/conflicts", { ...filter, open: true, limit: MOST_NAMED }).data;
  if (!conflicts?.items.length) return null;
  return (
    <Notice tone="drift" icon="conflict">
      {conflicts.items.map((conflict) => (
        <ConflictSummary key={conflict.id} conflict={conflict} withApplication={!filter.application} />
      ))}
      {conflicts.next && <p>History has more.</p>}
    </Notice>
  );
}
