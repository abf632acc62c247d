import type { ClusterSummary, Coverage } from "@driftline/api";
import type { ReactNode } from "react";
import { useApi } from "../api/queries.ts";
import { CoverageBar, useRecentCoverage } from "../coverage/coverage.tsx";
import { DAY } from "../format/time.ts";
import { compareNames, formatCount, listed, searchFor } from "../format/words.ts";
import { Link } from "../routing/link.tsx";
import { useParams } from "../routing/location.ts";
import { hrefOf } from "../routing/routes.ts";
import { SearchFilter } from "../ui/filters.tsx";
import { PageHeader } from "../ui/page.tsx";
import { Empty, LoadedCard } from "../ui/states.tsx";
import { Badge, LOOKS } from "../ui/status.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Elapsed } from "../ui/time.tsx";
import { isPartlySeen, labelsOf, lookOfCluster } from "./sight.ts";

const WORST_FIRST = [LOOKS.Blind, LOOKS.Connecting, LOOKS.PartlySeen, LOOKS.Watching, LOOKS.Retired];
const SYNCS = ["OutOfSync", "Unknown", "Synced"] as const;

export function ClustersView(): ReactNode {
  const fleet = useApi("/fleet", {});
  return (
    <div className="page">
      <PageHeader title="Clusters" />
      <div className="toolbar">
        <SearchFilter name="q" label="Search names and labels" />
      </div>
      <LoadedCard what="the clusters" query={fleet}>
        {({ clusters }) => <ClusterTable clusters={clusters} />}
      </LoadedCard>
    </div>
  );
}

function ClusterTable({ clusters }: { readonly clusters: readonly ClusterSummary[] }): ReactNode {
  const matches = searchFor(useParams().get("q") ?? "");
  const found = clusters
    .filter((cluster) => matches(cluster.name, cluster.state, ...labelsOf(cluster)))
    .sort((a, b) => rankOf(a) - rankOf(b) || compareNames(a.name, b.name));
  const coverage = new Map(useRecentCoverage(7 * DAY).data?.map((each) => [each.cluster, each]));
  if (found.length === 0)
    return <Empty title={clusters.length > 0 ? "No cluster matches" : "No cluster has reported yet"} />;
  const columns = columnsWith(coverage);
  return <Table rows={found} keyOf={({ name }) => name} columns={columns} cap={[200]} className="clusters" />;
}

function rankOf(cluster: ClusterSummary): number {
  return WORST_FIRST.indexOf(lookOfCluster(cluster));
}

function columnsWith(coverage: ReadonlyMap<string, Coverage>): Column<ClusterSummary>[] {
  const link = ({ name }: ClusterSummary): ReactNode => (
    <Link className="strong" href={hrefOf({ kind: "cluster", cluster: name })}>
      {name}
    </Link>
  );
  const chip = (label: string): ReactNode => (
    <span key={label} className="chip">
      {label}
    </span>
  );
  return [
    { title: "Cluster", cell: link },
    { title: "State", cell: stateOf },
    { title: "Watched in 7 days", labelled: true, cell: ({ name }) => <CoverageBar coverage={coverage.get(name)} /> },
    ...SYNCS.map((sync) => ({ title: LOOKS[sync].label, labelled: true, cell: tallyOf(sync) })),
    { title: "Version", className: "muted", cell: ({ version }) => version },
    { title: "Labels", cell: (cluster) => labelsOf(cluster).map(chip) },
  ];
}

function stateOf(cluster: ClusterSummary): ReactNode {
  const { since, reason, unreadableKinds = [] } = cluster;
  return (
    <>
      <Badge look={lookOfCluster(cluster)} />{" "}
      <span className="muted">
        for <Elapsed since={since} />
      </span>
      {reason && <p className="muted">{reason}</p>}
      {isPartlySeen(cluster) && <p className="muted">{listed(unreadableKinds, "more kind")} could not be read.</p>}
    </>
  );
}

function tallyOf(sync: (typeof SYNCS)[number]): Column<ClusterSummary>["cell"] {
  return ({ name, applications }) => {
    if (applications[sync] === 0) return <span className="muted">0</span>;
    return (
      <Link className={`tally tone-${LOOKS[sync].tone}`} href={hrefOf({ kind: "fleet" }, { cluster: name, sync })}>
        {formatCount(applications[sync])}
      </Link>
    );
  };
}
