import type { ReactNode } from "react";
import { type ListResult, useList } from "../api/queries.ts";
import { ClusterField } from "../clusters/cluster-field.tsx";
import { parseTime, zoneAt } from "../format/time.ts";
import { Link } from "../routing/link.tsx";
import { oneOf, useParams } from "../routing/location.ts";
import { ChoiceFilter, TextFilter, TimeFilter } from "../ui/filters.tsx";
import { LoadMore } from "../ui/more.tsx";
import { Section } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { ExportButton } from "./export-button.tsx";
import { Lanes } from "./lanes.tsx";
import { TimelineEntry } from "./timeline-entry.tsx";
import { byDay, type Entry, type LoadedPages, mergeTimeline } from "./timeline-model.ts";

const FILTERS = { kind: "Kind", namespace: "Namespace", manager: "Manager", user: "User" };
const SHOWS = [
  { value: undefined, label: "Everything" },
  { value: "episodes", label: "Drift only" },
  { value: "changes", label: "Changes only" },
];

interface HistoryProps {
  /** Absent for the whole fleet. */
  readonly scope?: { readonly cluster: string; readonly application: string };
}

export function HistoryPanel({ scope }: HistoryProps): ReactNode {
  const params = useParams();
  const read = (name: string): string | undefined => params.get(name) || undefined;
  const show = oneOf(["episodes", "changes"], params.get("show"));
  const period = { since: parseTime(params.get("since")), until: parseTime(params.get("until")) };
  const filter = {
    ...(scope ?? { cluster: read("cluster"), application: read("application") }),
    ...period,
    kind: read("kind"),
    namespace: read("namespace"),
    manager: read("manager"),
    user: read("user"),
  };
  const episodes = useList("/drifts", filter, { enabled: show !== "changes" });
  const changes = useList("/changes", filter, { enabled: show !== "episodes" });
  const gaps = useList("/gaps", { cluster: filter.cluster, ...period });
  const lists = [episodes, changes, gaps].filter((list) => list.isEnabled);
  const sources = { episodes: loadedPages(episodes), changes: loadedPages(changes), gaps: loadedPages(gaps) };
  const timeline = {
    data: lists.every(({ data }) => data) ? mergeTimeline(sources) : undefined,
    error: lists.find(({ error }) => error)?.error ?? null,
    refetch: () => lists.map((list) => list.refetch()),
  };
  return (
    <>
      <div className="toolbar toolbar-fields">
        {!scope && <ClusterField />}
        {!scope && <TextFilter name="application" label="Application" />}
        {Object.entries(FILTERS).map(([name, label]) => (
          <TextFilter key={name} name={name} label={label} />
        ))}
        <TimeFilter name="since" label="From" />
        <TimeFilter name="until" label="To" />
      </div>
      <div className="toolbar">
        <ChoiceFilter name="show" label="What to show" current={show} choices={SHOWS} />
        {params.size > 0 && <Link href={location.pathname}>Clear the filters</Link>}
        <span className="spacer" />
        <ExportButton list="/drifts" filter={filter} />
        <ExportButton list="/changes" filter={filter} />
      </div>
      <Loaded what="the history" query={timeline}>
        {(entries) => (
          <>
            <Lanes
              episodes={sources.episodes.items}
              gaps={sources.gaps.items}
              showCluster={!filter.cluster}
              {...period}
            />
            <Days entries={entries} placed={!scope} filtered={params.size > 0} />
            <LoadMore lists={lists} />
          </>
        )}
      </Loaded>
    </>
  );
}

function loadedPages<T>({ isEnabled, data = [], hasNextPage }: ListResult<T>): LoadedPages<T> {
  return isEnabled ? { items: data, complete: !hasNextPage } : { items: [], complete: true };
}

function Days({
  entries,
  placed,
  filtered,
}: {
  entries: readonly Entry[];
  placed: boolean;
  filtered: boolean;
}): ReactNode {
  if (entries.length === 0) {
    return (
      <div className="card">
        <Empty icon="clock" title={filtered ? "Nothing matches" : "Nothing has happened yet"}>
          <p>
            {filtered ? "A filter matches a whole name." : "Each drift and each change is recorded here as it is seen."}
          </p>
        </Empty>
      </div>
    );
  }
  return byDay(entries).map(([day, ofDay]) => (
    <Section key={day} title={day} aside={<span className="muted">{zoneAt(Date.parse(ofDay[0]?.at ?? ""))}</span>}>
      <ol className="card">
        {ofDay.map((entry) => (
          <TimelineEntry key={`${entry.kind} ${entry.item.id}`} item={entry} placed={placed} />
        ))}
      </ol>
    </Section>
  ));
}
