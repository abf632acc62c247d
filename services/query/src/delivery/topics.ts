import type { DriftlineEvent, Episode, EventType } from "@driftline/api";
import { applicationSubject } from "@driftline/history";

/** A topic is something that can go wrong and come right again: an episode, a conflict, a cluster, an application's sync. */
export interface Transition {
  readonly topic: string;
  readonly from: string;
  readonly to: string;
  /** The types of event on this topic. */
  readonly types: readonly EventType[];
}

const DRIFT_TYPES = ["driftline.drift.opened", "driftline.drift.updated", "driftline.drift.closed"] as const;
const CONFLICT_TYPES = ["driftline.conflict.opened", "driftline.conflict.closed"] as const;
const WELL = new Set(["Synced", "Watching", "Retired", "Closed"]);

export function isWell(state: string): boolean {
  return WELL.has(state);
}

export function episodeTopic(episode: string): string {
  return `episode ${episode}`;
}

export function syncTopic({ cluster, application }: Pick<Episode, "cluster" | "application">): string {
  return `sync ${applicationSubject(cluster, application)}`;
}

/** Other events stand alone. */
export function transitionIn(event: DriftlineEvent): Transition | undefined {
  const from = event.type.endsWith(".opened") ? "Closed" : "Open";
  const to = event.type.endsWith(".closed") ? "Closed" : "Open";
  switch (event.type) {
    case "driftline.drift.opened":
    case "driftline.drift.updated":
    case "driftline.drift.closed":
      return { topic: episodeTopic(event.data.episode), from, to, types: DRIFT_TYPES };
    case "driftline.conflict.opened":
    case "driftline.conflict.closed":
      return { topic: `conflict ${event.data.conflict}`, from, to, types: CONFLICT_TYPES };
    case "driftline.sync.changed":
      return { topic: syncTopic(event.data), from: event.data.from, to: event.data.to, types: [event.type] };
    case "driftline.cluster.changed":
      return { topic: `cluster ${event.source}`, from: event.data.from, to: event.data.to, types: [event.type] };
    default:
      return undefined;
  }
}
