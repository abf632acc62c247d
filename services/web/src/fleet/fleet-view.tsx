import type { ClusterSummary } from "@driftline/api";
import { type ReactNode, useMemo } from "react";
import { useApi } from "../api/queries.ts";
import { DriftChart } from "../chart/drift-chart.tsx";
import { SightNotice } from "../clusters/sight-notice.tsx";
import { counted } from "../format/words.ts";
import { TopGroups } from "../groups/top-groups.tsx";
import { ConflictNotice } from "../history/conflicts.tsx";
import { OpenDrift } from "../history/open-drift.tsx";
import type { FleetApplication } from "../live/application-index.ts";
import { useApplications } from "../live/live-context.tsx";
import { PageHeader } from "../ui/page.tsx";
import { EmptyCard, Loaded } from "../ui/states.tsx";
import { Elapsed } from "../ui/time.tsx";
import { PastNotice, TimeFilter, usePastTime } from "../ui/time-filter.tsx";
import { FleetApplications } from "./fleet-applications.tsx";
import { ClusterMenu, useClusterFilter } from "./fleet-filter.tsx";
import { clustersInView, filterApplications } from "./fleet-layout.ts";
import { countStandings, doubtUnseen, headline } from "./fleet-summary.ts";
import { useApplicationsAt } from "./past-applications.ts";

export function FleetView(): ReactNode {
  const filter = useClusterFilter();
  const at = usePastTime();
  const fleet = useApi("/fleet", { at });
  const live = useApplications(at ? undefined : fleet.data?.clusters);
  const past = useApplicationsAt(at);
  return (
    <div className="fleet">
      <div className="fleet-main">
        <PastNotice />
        <Loaded what="the fleet" query={fleet}>
          {({ clusters }) => (
            <Loaded what="the applications" query={at ? past : live}>
              {(all) => <Overview allApplications={all} allClusters={clusters} at={at} />}
            </Loaded>
          )}
        </Loaded>
      </div>
      <div className="fleet-aside">
        <DriftChart filter={filter} at={at} />
        {!at && <TopGroups filter={filter} />}
      </div>
    </div>
  );
}

interface OverviewProps {
  readonly allApplications: readonly FleetApplication[];
  readonly allClusters: readonly ClusterSummary[];
  readonly at: string | undefined;
}

function Overview({ allApplications, allClusters, at }: OverviewProps): ReactNode {
  const filter = useClusterFilter();
  const { clusters, applications } = useMemo(() => {
    const found = filterApplications(allApplications, allClusters, filter);
    return { clusters: clustersInView(found, allClusters, filter), applications: doubtUnseen(found, allClusters) };
  }, [allApplications, allClusters, filter]);
  const watched = clusters.filter(({ state }) => state === "Watching").length;
  const known = clusters.filter(({ state }) => state !== "Retired").length;
  const [oldestDrift] = applications.flatMap(({ details }) => details?.driftSince ?? []).sort();
  return (
    <>
      <PageHeader
        title={headline(countStandings(applications), clusters)}
        actions={<TimeFilter name="at" label="As it was at" />}
      >
        <p className="page-lead">
          Watching {watched < known && `${watched} of `}
          {counted(known, "cluster")}.{" "}
          {oldestDrift && (
            <>
              The oldest drift is <Elapsed since={oldestDrift} at={at} /> old.
            </>
          )}
        </p>
      </PageHeader>
      <SightNotice clusters={clusters} at={at} />
      {!at && <ConflictNotice {...filter} />}
      {allApplications.length > 0 ? (
        <FleetApplications applications={applications} clusters={clusters} at={at}>
          <ClusterMenu clusters={allClusters} applications={allApplications} />
        </FleetApplications>
      ) : (
        !at && <NothingYet />
      )}
      {applications.some(({ sync }) => sync !== "Synced") && <OpenDrift filter={filter} at={at} />}
    </>
  );
}

function NothingYet(): ReactNode {
  return (
    <EmptyCard title="Applications appear here as they are found">
      <p>
        Driftline discovers those of Argo CD, Flux and Helm. List any others under <code>applications</code> in{" "}
        <code>driftline.yaml</code>. If you expected some, run <code>driftline doctor</code>.
      </p>
    </EmptyCard>
  );
}
