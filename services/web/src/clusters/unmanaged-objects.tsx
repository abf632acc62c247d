import type { UnmanagedObject } from "@driftline/api";
import { resourceKey, SEVERITIES } from "@driftline/model";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { getAll } from "../api/queries.ts";
import { formatCount, searchFor } from "../format/words.ts";
import { useParams } from "../routing/location.ts";
import { SearchFilter } from "../ui/filters.tsx";
import { Section } from "../ui/page.tsx";
import { ResourceLink } from "../ui/resource-name.tsx";
import { Empty, LoadedCard } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Ago } from "../ui/time.tsx";
import { NoneFound } from "./sight-notice.tsx";

const PAGE_SIZE = 1000;

const COLUMNS: Column<UnmanagedObject>[] = [
  {
    title: "Resource",
    cell: (object) => (
      <>
        {object.severity === "critical" && <span className="chip chip-critical">Critical</span>}
        <ResourceLink cluster={object.cluster} resource={object} />
      </>
    ),
  },
  { title: "Manager", cell: ({ manager }) => manager },
  { title: "Written", className: "nowrap", cell: ({ time }) => time && <Ago time={time} /> },
];

export function UnmanagedObjects({ cluster }: { readonly cluster: string }): ReactNode {
  const objects = useQuery({
    queryKey: ["all unmanaged", { cluster }],
    meta: { ignoresEvents: true },
    queryFn: ({ signal }) => getAll("/clusters/{cluster}/unmanaged", { cluster, limit: PAGE_SIZE }, signal),
  });
  const total = objects.data?.length ?? 0;
  const none = <NoneFound what="such objects" filter={{ cluster }} />;
  return (
    <Section
      title={`Objects in no application${total > 0 ? ` (${formatCount(total)})` : ""}`}
      aside={
        total > 0 && (
          <div className="toolbar">
            <SearchFilter name="q" label="Search these objects" />
          </div>
        )
      }
    >
      <LoadedCard what="the unmanaged objects" query={objects} empty={none}>
        {(all) => <ObjectTable objects={all} />}
      </LoadedCard>
    </Section>
  );
}

function ObjectTable({ objects }: { readonly objects: readonly UnmanagedObject[] }): ReactNode {
  const matches = searchFor(useParams().get("q") ?? "");
  const found = objects
    .filter(({ kind, namespace, name, manager, severity = "" }) => matches(kind, namespace, name, manager, severity))
    .sort(severestThenNewest);
  if (found.length === 0) return <Empty title="No object matches" />;
  return <Table rows={found} keyOf={resourceKey} columns={COLUMNS} cap={[25, 100]} />;
}

function severestThenNewest(left: UnmanagedObject, right: UnmanagedObject): number {
  const rank = ({ severity = "warning" }: UnmanagedObject): number => SEVERITIES.indexOf(severity);
  return rank(right) - rank(left) || (right.time ?? "").localeCompare(left.time ?? "");
}
