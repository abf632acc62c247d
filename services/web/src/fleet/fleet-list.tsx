import type { ClusterSummary } from "@driftline/api";
import { type ReactNode, useMemo } from "react";
import { shortNames } from "../format/short-names.ts";
import { applicationKey, type FleetApplication } from "../live/application-index.ts";
import { Link } from "../routing/link.tsx";
import { applicationHref, hrefOf } from "../routing/routes.ts";
import { ClippedName } from "../ui/clipped-name.tsx";
import type { GridColumn } from "../ui/grid-cells.tsx";
import { Mark, STANDING_LOOKS } from "../ui/status.tsx";
import { Elapsed } from "../ui/time.tsx";
import { VirtualGrid } from "../ui/virtual-grid.tsx";
import { describeApplication, standingOf, standingSince } from "./fleet-summary.ts";

/** What the list and the matrix are each given. */
export interface LayoutProps<Row> {
  readonly rows: readonly Row[];
  readonly clusters: readonly ClusterSummary[];
  readonly width: number;
  readonly at: string | undefined;
}

export function FleetList({ rows, clusters, width, at }: LayoutProps<FleetApplication>): ReactNode {
  const columns = useMemo(
    () => columnsFor(width, shortNames(clusters.map(({ name }) => name)), at),
    [width, clusters, at],
  );
  return <VirtualGrid label="Applications" rows={rows} keyOf={applicationKey} columns={columns} headerHeight={36} />;
}

function columnsFor(
  width: number,
  shortened: ReadonlyMap<string, string>,
  at: string | undefined,
): GridColumn<FleetApplication>[] {
  const share = (fraction: number, least: number): number => Math.max(Math.floor(width * fraction), least);
  return [
    {
      key: "name",
      header: "Application",
      width: share(0.25, 150),
      cell: (row) => (
        <Link href={applicationHref(row.cluster, row.name, { at })} tabIndex={-1} title={row.name}>
          <Mark look={STANDING_LOOKS[standingOf(row)]} />
          <ClippedName name={row.name} className={row.sync === "Synced" ? "" : "strong"} />
        </Link>
      ),
    },
    {
      key: "cluster",
      header: "Cluster",
      width: share(0.15, 140),
      cell: ({ cluster }) => (
        <Link href={hrefOf({ kind: "cluster", cluster })} tabIndex={-1} title={cluster}>
          <ClippedName name={shortened.get(cluster) ?? cluster} />
        </Link>
      ),
    },
    {
      key: "for",
      header: "For",
      width: share(0.09, 72),
      cell: (row) => <Elapsed since={standingSince(row)} at={at} />,
    },
    {
      key: "status",
      header: "Status",
      width: share(0.28, 220),
      cell: (row) =>
        clipped([STANDING_LOOKS[standingOf(row)].label, describeApplication(row)].filter(Boolean).join(": ")),
    },
    {
      key: "source",
      header: "Source",
      width: share(0.23, 180),
      className: "muted",
      cell: (row) => clipped(row.details?.source ?? ""),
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
