import type { JsonObject } from "./json.ts";
import type { ResourceRef } from "./object.ts";
import type {
  ApplicationVerdict,
  ClusterVerdict,
  Difference,
  Discrepancy,
  DriftStatus,
  ResourceCounts,
  ResourceStatus,
  SyncStatus,
  UnmanagedResource,
} from "./verdict.ts";

// What the REST API answers, under /api/v1. Times are RFC 3339, and an end that has not come is `null`.

export interface Page<Item> {
  readonly items: readonly Item[];
  /** The `cursor` of the next page. */
  readonly next: string | null;
}

/** An error, as in RFC 9457. */
export interface Problem {
  readonly type: string;
  readonly title: string;
  readonly status: number;
  readonly detail: string;
  /** The parameter or header that was refused. */
  readonly parameter?: string;
}

export type SyncCounts = { readonly [sync in SyncStatus]: number };

/** `/fleet` */
export interface Fleet {
  readonly applications: SyncCounts;
  readonly resources: ResourceCounts;
  /** When the oldest episode that is still open began. */
  readonly oldestDriftAt: string | null;
  readonly clusters: readonly ClusterSummary[];
  /** This answer, and any later one, shows the effect of every event up to this. Follow `/events` from it. */
  readonly lastEventId: string;
}

/** `/clusters` and `/clusters/{c}` */
export interface ClusterSummary extends ClusterVerdict {
  /** When it entered this state. */
  readonly since: string;
  readonly applications: SyncCounts;
}

/** `/clusters/{c}/gaps`: a period in which changes could go unseen. */
export interface Gap {
  readonly id: string;
  readonly cluster: string;
  readonly startedAt: string;
  readonly endedAt: string | null;
  readonly reason: string;
}

/** `/clusters/{c}/unmanaged` */
export interface UnmanagedObject extends UnmanagedResource {
  readonly cluster: string;
}

/** `/applications`. The whole of one, at `/clusters/{c}/applications/{a}`, is a `Report`. */
export interface ApplicationSummary extends ApplicationVerdict {
  readonly observedAt: string;
  /** When `sync` took this value. */
  readonly syncSince: string;
  /** When its oldest open episode began. */
  readonly driftSince: string | null;
}

/** `/clusters/{c}/applications/{a}/tree` */
export interface Tree {
  readonly cluster: string;
  readonly application: string;
  readonly sync: SyncStatus;
  readonly observedAt: string;
  /** The resources that have no owner in the application. */
  readonly roots: readonly TreeNode[];
}

export interface TreeNode extends ResourceRef {
  readonly status: ResourceStatus;
  readonly reason: string;
  readonly children: readonly TreeNode[];
}

/** `/clusters/{c}/resources/{resource}/versions`: a state that an object was seen in. */
export interface ResourceVersion {
  readonly id: string;
  readonly cluster: string;
  readonly resource: ResourceRef;
  readonly at: string;
  /** `observed` is the first sight of an object that was there already, which is no change. */
  readonly change: "observed" | "created" | "updated" | "deleted";
  /** Of its content; `null` once it is deleted. */
  readonly hash: string | null;
  readonly applications: readonly string[];
  readonly manager: string | null;
  /** Who made the change, where an audit event says so for sure. */
  readonly user: string | null;
  /** Set if the change was found on regaining sight: it came about at some time in that gap. */
  readonly gap: string | null;
}

/** `/clusters/{c}/resources/{resource}` */
export interface ResourceState extends ResourceVersion {
  /** `null` if it had been deleted by then. */
  readonly object: JsonObject | null;
}

/** A field that differs between two versions of an object. */
export interface FieldChange extends Pick<Discrepancy, "pointer" | "path" | "change"> {
  readonly from?: Discrepancy["live"];
  readonly to?: Discrepancy["live"];
}

/** `/clusters/{c}/resources/{resource}/diff` */
export interface ResourceDiff {
  /** `null` if the object had not been seen by then. */
  readonly from: ResourceState | null;
  readonly to: ResourceState;
  readonly fields: readonly FieldChange[];
}

/** `/changes` */
export interface Change extends ResourceVersion {
  /** What an update changed. A creation or a deletion lists none. */
  readonly fields: readonly FieldChange[];
  /** Set if fields were left out or long values cut short; the resource's diff has them whole. */
  readonly truncated?: boolean;
}

/**
 * How an episode ended. `reverted`: the cluster was changed back. `deployed`: it caught up with a change to the source.
 * `source-changed`: the source came to agree with the cluster. `deleted`: the object is gone, and is not wanted.
 * `ignored`: something now excuses it, such as a rule. `superseded`: it became another kind of drift, in a new episode.
 * `untracked`: the object left the application.
 */
export const EPISODE_ENDINGS = [
  "reverted",
  "deployed",
  "source-changed",
  "deleted",
  "ignored",
  "superseded",
  "untracked",
  "application-removed",
] as const;
export type EpisodeEnding = (typeof EPISODE_ENDINGS)[number];

/** `/drifts` and `/drifts/{id}`: one resource's drift in one application, from start to end. */
export interface Episode {
  readonly id: string;
  readonly cluster: string;
  readonly application: string;
  readonly resource: ResourceRef;
  readonly status: DriftStatus;
  readonly reason: string;
  readonly openedAt: string;
  readonly closedAt: string | null;
  /** `null` while it is open. */
  readonly durationSeconds: number | null;
  readonly ending: EpisodeEnding | null;
  /** The latest; a closed episode keeps its last. */
  readonly differences: readonly Difference[];
  /** Who began it, where an audit event says so for sure. */
  readonly user: string | null;
  /** Set if it was found on regaining sight: it began at some time in that gap. */
  readonly gap: string | null;
}

/** `/drifts/groups`: open drift that is alike. Its episodes are at `/drifts?group={id}`. */
export interface DriftGroup {
  readonly id: string;
  readonly group: string;
  readonly kind: string;
  readonly status: DriftStatus;
  /** `null` where a whole object is missing or extraneous. */
  readonly path: string | null;
  readonly manager: string | null;
  /** How many open episodes have it, and in how many applications. */
  readonly count: number;
  readonly applications: number;
  readonly clusters: readonly string[];
  readonly since: string;
  /** The oldest 20 of those episodes. */
  readonly members: readonly Pick<Episode, "id" | "cluster" | "application" | "resource" | "openedAt">[];
}

/** `/drifts/timeline` */
export interface Timeline {
  readonly since: string;
  readonly until: string;
  readonly stepSeconds: number;
  readonly buckets: readonly TimelineBucket[];
}

export interface TimelineBucket {
  /** When it begins. */
  readonly at: string;
  readonly opened: number;
  readonly closed: number;
  /** Episodes that were open at its end. */
  readonly open: number;
}

/** `/session`, which needs no token. */
export interface Session {
  readonly authentication: "none" | "required";
  /** Whose token came with the request, and what it may see; `null` if there was none. */
  readonly identity: {
    readonly name: string;
    readonly scopes: readonly { readonly clusters: readonly string[]; readonly applications: readonly string[] }[];
    readonly expiresAt: string | null;
  } | null;
  /** The data is a recording, not a real fleet. */
  readonly demo: boolean;
  readonly version: string;
}

/** The path of a resource under `/clusters/{c}/resources/`. */
export function resourcePath({ group, kind, namespace, name }: ResourceRef): string {
  return [group || "core", kind, namespace || "-", name].map(encodeURIComponent).join("/");
}
