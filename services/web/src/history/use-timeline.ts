import type { Input } from "../api/client.ts";
import { type ListResult, useList } from "../api/queries.ts";
import type { Loadable } from "../ui/states.tsx";
import { type LoadedPages, mergeTimeline, type TimelineItem, type TimelineSources } from "./timeline-model.ts";

/** Each of these shows one kind of row. With none chosen, all kinds are shown. */
export const SHOWS = ["episodes", "changes", "people", "deploys"] as const;
export type Show = (typeof SHOWS)[number];

export interface Timeline extends Loadable<readonly TimelineItem[]> {
  readonly sources: TimelineSources;
  readonly lists: readonly ListResult<unknown>[];
}

/** Reads each list that the timeline is made of, and merges them. */
export function useTimeline(filter: Omit<Input<"/changes">, "people">, show: Show | undefined): Timeline {
  const { kind, namespace, manager, user, overlap: _, ...ofApplications } = filter;
  const { cluster, since, until } = filter;
  // Deploys and conflicts cannot be narrowed by these.
  const isNarrowed = Boolean(kind || namespace || manager || user);
  const shows = (...wanted: Show[]): { enabled: boolean } => ({ enabled: !show || wanted.includes(show) });

  const episodes = useList("/drifts", filter, shows("episodes"));
  const changes = useList("/changes", { ...filter, people: show === "people" }, shows("changes", "people"));
  const deploys = useList("/deploys", ofApplications, { enabled: show === "deploys" || (!show && !isNarrowed) });
  // One that began before the period may last into it.
  const conflicts = useList("/conflicts", { ...ofApplications, since: undefined }, { enabled: !show && !isNarrowed });
  const gaps = useList("/gaps", { cluster, since, until });

  const lists = [episodes, changes, deploys, conflicts, gaps].filter((list) => list.isEnabled);
  const allConflicts = loadedPages(conflicts);
  const sources = {
    episodes: loadedPages(episodes),
    changes: loadedPages(changes),
    deploys: loadedPages(deploys),
    conflicts: {
      ...allConflicts,
      items: allConflicts.items.filter(({ endedAt }) => !since || !endedAt || endedAt >= since),
    },
    gaps: loadedPages(gaps),
  };
  return {
    sources,
    lists,
    data: lists.every(({ data }) => data) ? mergeTimeline(sources) : undefined,
    error: lists.find(({ error }) => error)?.error ?? null,
    refetch: () => lists.map((list) => list.refetch()),
  };
}

function loadedPages<T>({ isEnabled, data = [], hasNextPage }: ListResult<T>): LoadedPages<T> {
  return isEnabled ? { items: data, complete: !hasNextPage } : { items: [], complete: true };
}
