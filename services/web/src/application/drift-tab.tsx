import { isDrift, type Report, type ResourceVerdict, resourceKey } from "@driftline/model";
import type { ReactNode } from "react";
import { useApi } from "../api/queries.ts";
import { counted } from "../format/words.ts";
import { ConflictNotice } from "../history/conflicts.tsx";
import { useCapped } from "../ui/more.tsx";
import { Section } from "../ui/page.tsx";
import { ResourceLink } from "../ui/resource-name.tsx";
import { worstFirst } from "../ui/standing.ts";
import { EmptyCard } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { usePastTime } from "../ui/time-filter.tsx";
import { Dismissed } from "./dismissed.tsx";
import { DriftCard } from "./drift-card.tsx";

export function DriftTab({ report, inSight }: { readonly report: Report; readonly inSight: boolean }): ReactNode {
  const at = usePastTime();
  const { cluster, name: application, resources, sync, counts } = report;
  const drifted = worstFirst(resources.filter(({ status }) => isDrift(status)));
  const unknown = resources.filter(({ status }) => status === "Unknown");
  const [shown, more] = useCapped(drifted, 10);
  const episodes = useApi("/drifts", { cluster, application, open: true }, { enabled: !at && drifted.length > 0 });
  const episodeOf = new Map(at ? [] : episodes.data?.items.map((episode) => [resourceKey(episode.resource), episode]));
  const unknownColumns: Column<ResourceVerdict>[] = [
    { title: "Resource", cell: (resource) => <ResourceLink cluster={cluster} resource={resource} /> },
    { title: "Why", cell: ({ reason }) => reason },
  ];
  return (
    <>
      {!at && <ConflictNotice cluster={cluster} application={application} />}
      {sync === "Synced" && inSight && (
        <EmptyCard icon="check" title={at ? "Nothing had drifted" : "Nothing has drifted"}>
          <p>
            {counted(counts.Synced, "resource")} in sync with the source
            {counts.Ignored > 0 && `, and ${counts.Ignored} ignored`}.
          </p>
        </EmptyCard>
      )}
      {shown.map((resource) => {
        const key = resourceKey(resource);
        return <DriftCard key={key} cluster={cluster} resource={resource} episode={episodeOf.get(key)} />;
      })}
      {more}
      {unknown.length > 0 && (
        <Section title={`${counted(unknown.length, "resource")} could not be judged`}>
          <div className="card">
            <Table rows={unknown} keyOf={resourceKey} columns={unknownColumns} cap={[50]} />
          </div>
        </Section>
      )}
      <Dismissed resources={resources} />
    </>
  );
}
