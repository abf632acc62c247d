import { type ReactNode, useMemo } from "react";
import { entryKey, type FleetEntry } from "../live/application-index.ts";
import { Link } from "../routing/link.tsx";
import { applicationHref, hrefOf } from "../routing/routes.ts";
import type { GridColumn } from "../ui/grid-cells.tsx";
import { LOOKS, StatusMark } from "../ui/status.tsx";
import { Elapsed } from "../ui/time.tsx";
import { VirtualGrid } from "../ui/virtual-grid.tsx";
import { describeEntry, listRows } from "./fleet-layout.ts";

interface ListProps {
  readonly entries: readonly FleetEntry[];
  readonly width: number;
}

export function FleetList({ entries, width }: ListProps): ReactNode {
  const rows = useMemo(() => listRows(entries), [entries]);
  const columns = useMemo(() => columnsFor(width), [width]);
  return <VirtualGrid label="Applications" rows={rows} keyOf={entryKey} columns={columns} headerHeight={36} />;
}

function columnsFor(width: number): GridColumn<FleetEntry>[] {
  const share = (fraction: number, least: number): number => Math.max(Math.floor(width * fraction), least);
  return [
    {
      key: "name",
      header: "Application",
      width: share(0.25, 150),
      cell: ({ cluster, name, sync }) => (
        <Link href={applicationHref(cluster, name)} tabIndex={-1} title={name}>
          <StatusMark status={sync} />
          <bdi className={`truncate ${sync === "Synced" ? "" : "strong"}`}>{name}</bdi>
        </Link>
      ),
    },
    {
      key: "cluster",
      header: "Cluster",
      width: share(0.15, 140),
      cell: ({ cluster }) => (
        <Link href={hrefOf({ kind: "cluster", cluster })} tabIndex={-1} title={cluster}>
          <bdi className="truncate">{cluster}</bdi>
        </Link>
      ),
    },
    { key: "for", header: "For", width: share(0.09, 72), cell: (entry) => <Elapsed since={entry.syncSince} /> },
    {
      key: "status",
      header: "Status",
      width: share(0.28, 220),
      cell: (entry) => clipped([LOOKS[entry.sync].label, describeEntry(entry)].filter(Boolean).join(": ")),
    },
    {
      key: "source",
      header: "Source",
      width: share(0.23, 180),
      className: "muted",
      cell: (entry) => clipped(entry.details?.source ?? ""),
    },
  ];
}

function clipped(text: string): ReactNode {
  return (
    <span className="truncate" title={text}>
      {text}
    </span>
  );
}
