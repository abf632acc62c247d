import { stringifyJson } from "@driftline/model";
import type { ReactNode } from "react";
import { hasStatus } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { isOutOfSight } from "../clusters/sight.ts";
import { SightNotice } from "../clusters/sight-notice.tsx";
import { useClusters } from "../clusters/use-clusters.ts";
import { HistoryPanel } from "../history/history-view.tsx";
import { Link } from "../routing/link.tsx";
import { APPLICATION_TABS, type ApplicationTab, hrefOf, type Route } from "../routing/routes.ts";
import { DownloadButton } from "../ui/download-button.tsx";
import { PageHeader } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Badge, lookOf } from "../ui/status.tsx";
import { PastNotice, TimeFilter, usePastTime } from "../ui/time-filter.tsx";
import { ApplicationFacts, ApplicationNotices } from "./application-facts.tsx";
import { CompareTab } from "./compare-tab.tsx";
import { DriftTab } from "./drift-tab.tsx";
import { ResourcesTab } from "./resources-tab.tsx";

type ApplicationRoute = Extract<Route, { kind: "application" }>;

const TAB_TITLES = { drift: "Drift", resources: "Resources", history: "History", compare: "Compare" } as const;

export function ApplicationView({ route }: { readonly route: ApplicationRoute }): ReactNode {
  const { cluster, application, tab } = route;
  const at = usePastTime();
  const showsReport = isOfReport(tab);
  const query = useApi("/clusters/{cluster}/applications/{application}", { cluster, application, at, explain: true });
  const report = hasStatus(query.error, 404) ? undefined : query.data;
  const summary = useClusters({ cluster }, at)?.[0];
  // The last verdicts stand for a while after sight is lost. Once they fall, the problems say why.
  const blind = report?.judged && summary && isOutOfSight(summary) ? summary : undefined;
  return (
    <div className="page">
      <PageHeader
        title={application}
        trail={
          <>
            <Link href="/">Fleet</Link>
            <Link href={hrefOf({ kind: "cluster", cluster })}>{cluster}</Link>
          </>
        }
        badge={
          report && (
            <Badge look={lookOf({ ...report, status: blind && report.sync === "Synced" ? "Unknown" : report.sync })} />
          )
        }
        actions={
          <>
            {showsReport && <TimeFilter name="at" label="As it was at" />}
            {report && showsReport && (
              <DownloadButton
                file={`${cluster}-${application}.json`}
                content={async () => new Blob([stringifyJson(report, 2)])}
              >
                Report
              </DownloadButton>
            )}
          </>
        }
      >
        {report && <ApplicationFacts report={report} />}
      </PageHeader>
      <PastNotice />
      {blind && <SightNotice clusters={[blind]} at={at} />}
      {report && <ApplicationNotices report={report} />}
      <nav className="tabs" aria-label="Application">
        {APPLICATION_TABS.map((each) => (
          <Link
            key={each}
            href={hrefOf({ ...route, tab: each }, { at: isOfReport(each) && at })}
            aria-current={each === tab && "page"}
          >
            {TAB_TITLES[each]}
          </Link>
        ))}
      </nav>
      {/* History outlives its application, so it does not wait for the report. */}
      {tab === "history" && <HistoryPanel within={{ cluster, application }} />}
      {tab === "compare" && <CompareTab cluster={cluster} application={application} />}
      {showsReport && (
        <Loaded what="the application" query={query}>
          {(data) => (tab === "drift" ? <DriftTab report={data} inSight={!blind} /> : <ResourcesTab report={data} />)}
        </Loaded>
      )}
    </div>
  );
}

/** These tabs show the report, which can be that of a past time. */
function isOfReport(tab: ApplicationTab): boolean {
  return tab === "drift" || tab === "resources";
}
