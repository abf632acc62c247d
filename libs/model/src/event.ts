import type { EpisodeEnding } from "./api.ts";
import type { ResourceRef } from "./object.ts";
import type { ClusterState, Difference, DriftStatus, SyncStatus } from "./verdict.ts";

export const EVENT_TYPES = [
  "driftline.sync.changed",
  "driftline.drift.opened",
  "driftline.drift.updated",
  "driftline.drift.closed",
  "driftline.cluster.changed",
  "driftline.application.added",
  "driftline.application.removed",
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** An event stays small: past these limits it is marked `truncated`, and REST has the whole. */
export const EVENT_LIMITS = { resources: 20, differences: 10, valueLength: 256 } as const;

export interface DriftedResource extends ResourceRef {
  readonly status: DriftStatus;
  readonly differences: readonly Difference[];
}

/** Not sent for a new application, unless its first verdict is `OutOfSync`; `from` is then `Unknown`. */
export interface SyncChanged {
  readonly cluster: string;
  readonly application: string;
  readonly from: SyncStatus;
  readonly to: SyncStatus;
  readonly revision: string | null;
  /** What has drifted, if it is now `OutOfSync`. */
  readonly resources: readonly DriftedResource[];
  /** What could not be read. */
  readonly problems: readonly string[];
  readonly truncated?: boolean;
}

export interface DriftChanged {
  /** The episode's id, the same in each of its events. */
  readonly episode: string;
  readonly cluster: string;
  readonly application: string;
  readonly resource: ResourceRef;
  readonly status: DriftStatus;
  readonly differences: readonly Difference[];
  readonly openedAt: string;
  readonly closedAt: string | null;
  readonly ending: EpisodeEnding | null;
  readonly truncated?: boolean;
}

/** Not sent for a new cluster that connects without trouble. */
export interface ClusterChanged {
  readonly cluster: string;
  readonly from: ClusterState;
  readonly to: ClusterState;
  readonly reason: string | null;
}

/** `added` is sent with an application's first verdict. Neither is a cause for alarm. */
export interface ApplicationListed {
  readonly cluster: string;
  readonly application: string;
  readonly sync: SyncStatus;
}

export type EventBody =
  | { readonly type: "driftline.sync.changed"; readonly data: SyncChanged }
  | {
      readonly type: "driftline.drift.opened" | "driftline.drift.updated" | "driftline.drift.closed";
      readonly data: DriftChanged;
    }
  | { readonly type: "driftline.cluster.changed"; readonly data: ClusterChanged }
  | {
      readonly type: "driftline.application.added" | "driftline.application.removed";
      readonly data: ApplicationListed;
    };

/** A CloudEvent 1.0. */
export type DriftlineEvent = EventBody & {
  readonly specversion: "1.0";
  /** A whole number. Ids follow commit order, with no holes. */
  readonly id: string;
  /** `/clusters/{c}` */
  readonly source: string;
  /** The application, if it is about one. */
  readonly subject?: string;
  readonly time: string;
  readonly datacontenttype: "application/json";
};
