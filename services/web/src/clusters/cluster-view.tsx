import type { ClusterSummary, Gap } from "@driftline/api";
import type { ReactNode } from "react";
import { useApi, useList } from "../api/queries.ts";
import { DriftChart } from "../chart/drift-chart.tsx";
import { CoverageBar, useRecentCoverage } from "../coverage/coverage.tsx";
import { describeSyncs } from "../fleet/fleet-summary.ts";
import { DAY, formatBetween } from "../format/time.ts";
import { TopGroups } from "../groups/top-groups.tsx";
import { OpenDrift } from "../history/open-drift.tsx";
import { Link } from "../routing/link.tsx";
import { hrefOf } from "../routing/routes.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { LoadMore } from "../ui/more.tsx";
import { Facts, PageHeader, Section } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Badge } from "../ui/status.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Moment } from "../ui/time.tsx";
import { labelsOf, lookOfCluster } from "./sight.ts";
import { SightNotice } from "./sight-notice.tsx";
import { UnmanagedObjects } from "./unmanaged-objects.tsx";

interface ClusterProps {
  readonly cluster: string;
}

export function ClusterView({ cluster }: ClusterProps): ReactNode {
  const query = useApi("/clusters/{cluster}", { cluster });
  return (
    <div className="page">
      <PageHeader
        title={cluster}
        trail={<Link href={hrefOf({ kind: "clusters" })}>Clusters</Link>}
        badge={query.data && <Badge look={lookOfCluster(query.data)} />}
        actions={
          <Link className="button" href={hrefOf({ kind: "history" }, { cluster })}>
            History
          </Link>
        }
      >
        {query.data && <ClusterFacts summary={query.data} />}
      </PageHeader>
      <Loaded what="the cluster" query={query}>
        {(summary) => (
          <>
            <SightNotice clusters={[summary]} />
            <FoldedLines summary="Why they could not be read" lines={summary.problems} />
            <FoldedLines summary="Rules that match nothing here" lines={summary.unusedRules} />
            <div className="with-aside">
              <div className="stack">
                <OpenDrift filter={{ cluster }} />
                <UnmanagedObjects cluster={cluster} />
                <Gaps cluster={cluster} />
              </div>
              <div className="stack">
                <DriftChart filter={{ cluster }} />
                <TopGroups filter={{ cluster }} />
              </div>
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}

function ClusterFacts({ summary }: { readonly summary: ClusterSummary }): ReactNode {
  const coverage = useRecentCoverage(7 * DAY, summary.name).data?.[0];
  const list = hrefOf({ kind: "fleet" }, { cluster: summary.name, view: "list" });
  const facts = {
    Applications: <Link href={list}>{describeSyncs(summary.applications)}</Link>,
    "Watched in 7 days": coverage && <CoverageBar coverage={coverage} />,
    Kubernetes: summary.version,
    Labels: labelsOf(summary).join(", "),
  };
  return <Facts facts={facts} />;
}

function FoldedLines({ summary, lines }: { readonly summary: string; readonly lines: readonly string[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <div className="card">
      <Disclosure summary={`${summary} (${lines.length})`}>
        <ul className="lines">
          {lines.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      </Disclosure>
    </div>
  );
}

const GAP_COLUMNS: Column<Gap>[] = [
  { title: "Began", className: "nowrap", cell: ({ startedAt }) => <Moment time={startedAt} /> },
  {
    title: "Lasted",
    labelled: true,
    className: "nowrap",
    cell: ({ startedAt, endedAt }) => (endedAt ? formatBetween(startedAt, endedAt) : <strong>Not over</strong>),
  },
  { title: "Why", cell: ({ reason }) => reason },
];

function Gaps({ cluster }: ClusterProps): ReactNode {
  const gaps = useList("/clusters/{cluster}/gaps", { cluster, limit: 25 });
  return (
    <Section title="Gaps, when changes could go unseen">
      <div className="card">
        <Loaded what="the gaps" query={gaps} empty={<Empty title="No gaps since it was first seen" />}>
          {(rows) => <Table rows={rows} keyOf={({ id }) => id} columns={GAP_COLUMNS} />}
        </Loaded>
        <LoadMore lists={[gaps]} />
      </div>
    </Section>
  );
}
