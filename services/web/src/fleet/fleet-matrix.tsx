import type { ClusterSummary } from "@driftline/api";
import { memo, type ReactNode, useMemo } from "react";
import { lookOfCluster } from "../clusters/sight.ts";
import { shortNames } from "../format/short-names.ts";
import { compareNames } from "../format/words.ts";
import type { FleetApplication } from "../live/application-index.ts";
import { Link } from "../routing/link.tsx";
import { applicationHref, hrefOf } from "../routing/routes.ts";
import { ClippedName } from "../ui/clipped-name.tsx";
import type { GridColumn } from "../ui/grid-cells.tsx";
import { LOOKS, Mark, STANDING_LOOKS } from "../ui/status.tsx";
import { Elapsed } from "../ui/time.tsx";
import { VirtualGrid } from "../ui/virtual-grid.tsx";
import type { MatrixRow } from "./fleet-layout.ts";
import type { LayoutProps } from "./fleet-list.tsx";
import { describeApplication, standingOf, standingSince } from "./fleet-summary.ts";

const NARROW = 28;
/** From this width a column has room for words. */
const WIDE = 116;

export function FleetMatrix({ rows, clusters, width, at }: LayoutProps<MatrixRow>): ReactNode {
  const { columns, headerHeight } = useMemo(() => {
    const inUse = clusters.filter(({ name }) => rows.some(({ cells }) => cells.has(name)));
    return layOut(inUse, width, at);
  }, [rows, clusters, width, at]);
  return (
    <VirtualGrid
      label="Applications by cluster"
      rows={rows}
      keyOf={(row) => row.name}
      columns={columns}
      headerHeight={headerHeight}
    />
  );
}

function layOut(
  clusters: readonly ClusterSummary[],
  width: number,
  at: string | undefined,
): { columns: GridColumn<MatrixRow>[]; headerHeight: number } {
  const nameWidth = Math.min(Math.round(width * 0.4), 232);
  const share = Math.floor((width - nameWidth) / clusters.length);
  const wide = share >= WIDE;
  const shortened = shortNames(clusters.map(({ name }) => name));
  const titleOf = ({ name }: ClusterSummary): string => shortened.get(name) ?? name;
  const columnOf = (cluster: ClusterSummary): GridColumn<MatrixRow> => ({
    key: cluster.name,
    width: Math.max(share, NARROW),
    className: `${wide ? "wide" : "narrow"} ${cluster.state === "Watching" ? "" : "unseen"}`,
    header: <ClusterHeader cluster={cluster} title={titleOf(cluster)} />,
    cell({ cells }) {
      const application = cells.get(cluster.name);
      return application && <Cell application={application} wide={wide} at={at} />;
    },
  });
  const longestTitle = Math.max(...clusters.map((cluster) => titleOf(cluster).length));
  return {
    columns: [
      { key: "", width: nameWidth, header: "Application", cell: (row) => <RowHeader row={row} at={at} /> },
      ...clusters.toSorted((left, right) => compareNames(left.name, right.name)).map(columnOf),
    ],
    headerHeight: wide ? 36 : Math.min(longestTitle * 7 + 40, 160),
  };
}

function ClusterHeader({ cluster, title }: { readonly cluster: ClusterSummary; readonly title: string }): ReactNode {
  const look = lookOfCluster(cluster);
  const label = `${cluster.name}: ${look.label}`;
  return (
    <Link href={hrefOf({ kind: "cluster", cluster: cluster.name })} tabIndex={-1} title={label} aria-label={label}>
      {look !== LOOKS.Watching && <Mark look={look} />}
      <ClippedName name={title} />
    </Link>
  );
}

function RowHeader({ row: { name, worst, cells }, at }: { row: MatrixRow; at: string | undefined }): ReactNode {
  const alike = [...cells.values()].filter(({ sync }) => sync === worst.sync).length;
  const title = `${name}: ${LOOKS[worst.sync].label} on ${alike} of ${cells.size}`;
  return (
    <Link href={applicationHref(worst.cluster, name, { at })} tabIndex={-1} title={title}>
      <ClippedName name={name} className={worst.sync === "Synced" ? "" : "strong"} />
      {worst.sync !== "Synced" && (
        <span className="row-tally">
          {alike}/{cells.size}
        </span>
      )}
    </Link>
  );
}

interface CellProps {
  readonly application: FleetApplication;
  readonly wide: boolean;
  readonly at: string | undefined;
}

const Cell = memo(function Cell({ application, wide, at }: CellProps): ReactNode {
  const { cluster, name, sync } = application;
  const look = STANDING_LOOKS[standingOf(application)];
  const detail = describeApplication(application);
  const summary = `${name} on ${cluster}: ${look.label}${detail && `, ${detail}`}`;
  const link = {
    href: applicationHref(cluster, name, { at }),
    className: `tone-${look.tone}`,
    tabIndex: -1,
    title: summary,
  };
  if (!wide) {
    return (
      <Link {...link} aria-label={summary}>
        {sync !== "Synced" && <Mark look={look} />}
      </Link>
    );
  }
  return (
    <Link {...link}>
      <Mark look={look} />
      <span className="visually-hidden">{`${name} on ${cluster}: `}</span>
      <span className="truncate">
        {look.label}
        {sync === "OutOfSync" && detail && <span className="cell-detail">, {detail}</span>}
      </span>
      {sync !== "Synced" && <Elapsed since={standingSince(application)} at={at} />}
    </Link>
  );
});
