import type { ReactNode } from "react";
import { CoverageNotice } from "../coverage/coverage-notice.tsx";
import { zoneAt } from "../format/time.ts";
import { NameFields, NoMatch, useNameFilters } from "../names/name-filters.tsx";
import { Link } from "../routing/link.tsx";
import { oneOf, useParams } from "../routing/location.ts";
import type { ApplicationAddress } from "../routing/routes.ts";
import { ChoiceFilter } from "../ui/filters.tsx";
import { LoadMore } from "../ui/more.tsx";
import { PageHeader, Section } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { BadTimeNotice, TimeFilter, useTimeParam } from "../ui/time-filter.tsx";
import { ExportButton } from "./export-button.tsx";
import { Lanes } from "./lanes.tsx";
import { byDay, type TimelineItem } from "./timeline-model.ts";
import { TimelineRow } from "./timeline-row.tsx";
import { SHOWS, useTimeline } from "./use-timeline.ts";

const APPLICATION_FILTERS = ["kind", "namespace", "manager", "user"] as const;
const FLEET_FILTERS = ["cluster", "label", "application", ...APPLICATION_FILTERS] as const;
const SHOW_CHOICES = {
  "": "Everything",
  episodes: "Drift",
  changes: "Changes",
  people: "By people",
  deploys: "Deploys",
};

export function HistoryView(): ReactNode {
  return (
    <div className="page">
      <PageHeader title="History" lead="Drift, edits, deploys, conflicts and gaps, on one timeline." />
      <HistoryPanel />
    </div>
  );
}

/** With no application, it is that of the whole fleet. */
export function HistoryPanel({ within }: { readonly within?: ApplicationAddress }): ReactNode {
  const params = useParams();
  const names = useNameFilters(within ? APPLICATION_FILTERS : FLEET_FILTERS, within);
  const show = oneOf(SHOWS, params.get("show"));
  const period = { since: useTimeParam("since"), until: useTimeParam("until") };
  const { label: labelSelector, ...named } = names.values;
  const filter = { ...named, labelSelector, ...within, ...period, overlap: true };
  const timeline = useTimeline(filter, show);
  const { sources, lists } = timeline;
  return (
    <>
      <div className="toolbar toolbar-fields">
        <NameFields filters={names} />
        <div className="toolbar">
          <TimeFilter name="since" label="From" />
          <TimeFilter name="until" label="To" />
        </div>
      </div>
      <div className="toolbar">
        <ChoiceFilter name="show" label="What to show" current={show} choices={SHOW_CHOICES} />
        {params.size > 0 && <Link href={location.pathname}>Clear the filters</Link>}
        <span className="spacer" />
        <ExportButton list="/drifts" filter={filter} />
        <ExportButton list="/changes" filter={filter} />
      </div>
      <BadTimeNotice name="since" />
      <BadTimeNotice name="until" />
      <CoverageNotice cluster={filter.cluster} {...period} />
      <Loaded what="the history" query={timeline}>
        {(items) => (
          <>
            <Lanes
              episodes={sources.episodes.items}
              gaps={sources.gaps.items}
              showCluster={!filter.cluster}
              {...period}
            />
            {/* A gap is listed whatever the filters, since what they look for may have happened in it. */}
            {items.every(({ kind }) => kind === "gap") && (
              <div className="card">{params.size > 0 ? <NoMatch filters={names} /> : <NothingYet />}</div>
            )}
            <Days items={items} withApplication={!within} />
            <LoadMore lists={lists} />
          </>
        )}
      </Loaded>
    </>
  );
}

function NothingYet(): ReactNode {
  return (
    <Empty icon="clock" title="Nothing has been seen to happen">
      <p>Each drift and each change is recorded here as it is seen.</p>
    </Empty>
  );
}

function Days({ items, withApplication }: { items: readonly TimelineItem[]; withApplication: boolean }): ReactNode {
  return byDay(items).map(([day, ofDay]) => (
    <Section key={day} title={day} aside={<span className="muted">{zoneAt(Date.parse(ofDay[0]?.at ?? ""))}</span>}>
      <ol className="card">
        {ofDay.map((item) => (
          <TimelineRow key={`${item.kind} ${item.record.id}`} item={item} withApplication={withApplication} />
        ))}
      </ol>
    </Section>
  ));
}
