// Generated from the OpenAPI document by `npm run generate -w services/web`. Do not edit.
import type {Json} from "@driftline/model";

export interface Operations {
  "/fleet": {
    parameters: {};
    response: Fleet;
  };
  "/clusters": {
    parameters: {
      limit?: number;
      cursor?: string;
    };
    response: ClusterSummaryPage;
  };
  "/clusters/{cluster}": {
    parameters: {
      cluster: string;
    };
    response: ClusterSummary;
  };
  "/gaps": {
    parameters: {
      cluster?: string;
      since?: string;
      until?: string;
      limit?: number;
      cursor?: string;
    };
    response: GapPage;
  };
  "/clusters/{cluster}/gaps": {
    parameters: {
      cluster: string;
      since?: string;
      until?: string;
      limit?: number;
      cursor?: string;
    };
    response: GapPage;
  };
  "/clusters/{cluster}/unmanaged": {
    parameters: {
      cluster: string;
      limit?: number;
      cursor?: string;
    };
    response: UnmanagedObjectPage;
  };
  "/applications": {
    parameters: {
      cluster?: string;
      sync?: "Synced" | "OutOfSync" | "Unknown";
      q?: string;
      limit?: number;
      cursor?: string;
    };
    response: ApplicationSummaryPage;
  };
  "/clusters/{cluster}/applications/{application}": {
    parameters: {
      cluster: string;
      application: string;
      at?: string;
      hidden?: boolean;
      explain?: boolean;
    };
    response: Report;
  };
  "/clusters/{cluster}/applications/{application}/tree": {
    parameters: {
      cluster: string;
      application: string;
      at?: string;
      hidden?: boolean;
      explain?: boolean;
    };
    response: Tree;
  };
  "/clusters/{cluster}/resources/{group}/{kind}/{namespace}/{name}": {
    parameters: {
      cluster: string;
      group: string;
      kind: string;
      namespace: string;
      name: string;
      at?: string;
      version?: string;
    };
    response: ResourceState;
  };
  "/clusters/{cluster}/resources/{group}/{kind}/{namespace}/{name}/versions": {
    parameters: {
      cluster: string;
      group: string;
      kind: string;
      namespace: string;
      name: string;
      limit?: number;
      cursor?: string;
    };
    response: ResourceVersionPage;
  };
  "/clusters/{cluster}/resources/{group}/{kind}/{namespace}/{name}/diff": {
    parameters: {
      cluster: string;
      group: string;
      kind: string;
      namespace: string;
      name: string;
      from?: string;
      to?: string;
    };
    response: ResourceDiff;
  };
  "/drifts": {
    parameters: {
      cluster?: string;
      application?: string;
      kind?: string;
      namespace?: string;
      name?: string;
      manager?: string;
      user?: string;
      since?: string;
      until?: string;
      status?: "Modified" | "Missing" | "Extraneous";
      open?: boolean;
      group?: string;
      format?: "json" | "csv" | "jsonl";
      limit?: number;
      cursor?: string;
    };
    response: EpisodePage;
  };
  "/drifts/groups": {
    parameters: {
      cluster?: string;
      application?: string;
      kind?: string;
      namespace?: string;
      name?: string;
      manager?: string;
      user?: string;
      since?: string;
      until?: string;
      status?: "Modified" | "Missing" | "Extraneous";
      open?: boolean;
      limit?: number;
      cursor?: string;
    };
    response: DriftGroupPage;
  };
  "/drifts/timeline": {
    parameters: {
      cluster?: string;
      application?: string;
      kind?: string;
      namespace?: string;
      status?: "Modified" | "Missing" | "Extraneous";
      since?: string;
      until?: string;
      buckets?: number;
    };
    response: Timeline;
  };
  "/drifts/{id}": {
    parameters: {
      id: string;
    };
    response: Episode;
  };
  "/changes": {
    parameters: {
      cluster?: string;
      application?: string;
      kind?: string;
      namespace?: string;
      name?: string;
      manager?: string;
      user?: string;
      since?: string;
      until?: string;
      open?: boolean;
      format?: "json" | "csv" | "jsonl";
      limit?: number;
      cursor?: string;
    };
    response: ChangePage;
  };
  "/events": {
    parameters: {
      cluster?: string;
      application?: string;
      type?: string;
      after?: string;
    };
    response:
      | {
          specversion: "1.0";
          id: string;
          source: string;
          subject?: string;
          time: string;
          datacontenttype: "application/json";
          type: "driftline.sync.changed";
          data: SyncChanged;
        }
      | {
          specversion: "1.0";
          id: string;
          source: string;
          subject?: string;
          time: string;
          datacontenttype: "application/json";
          type: "driftline.drift.opened" | "driftline.drift.updated" | "driftline.drift.closed";
          data: DriftChanged;
        }
      | {
          specversion: "1.0";
          id: string;
          source: string;
          subject?: string;
          time: string;
          datacontenttype: "application/json";
          type: "driftline.cluster.changed";
          data: ClusterChanged;
        }
      | {
          specversion: "1.0";
          id: string;
          source: string;
          subject?: string;
          time: string;
          datacontenttype: "application/json";
          type: "driftline.application.added" | "driftline.application.removed";
          data: ApplicationListed;
        };
  };
  "/session": {
    parameters: {};
    response: Session;
  };
}
export interface Fleet {
  applications: SyncCounts;
  resources: ResourceCounts;
  oldestDriftAt: string | null;
  clusters: ClusterSummary[];
  lastEventId: string;
}
export interface SyncCounts {
  Synced: number;
  OutOfSync: number;
  Unknown: number;
}
export interface ResourceCounts {
  Synced: number;
  Modified: number;
  Missing: number;
  Extraneous: number;
  Derived: number;
  Ignored: number;
  Unknown: number;
}
export interface ClusterSummary {
  name: string;
  state: "Connecting" | "Watching" | "Blind" | "Retired";
  reason: string | null;
  version: string | null;
  labels: {
    [k: string]: string;
  };
  problems: string[];
  unusedRules: string[];
  since: string;
  applications: SyncCounts;
}
export interface ClusterSummaryPage {
  items: ClusterSummary[];
  next: string | null;
  minItems?: 0;
}
export interface GapPage {
  items: Gap[];
  next: string | null;
  minItems?: 0;
}
export interface Gap {
  id: string;
  cluster: string;
  startedAt: string;
  endedAt: string | null;
  reason: string;
}
export interface UnmanagedObjectPage {
  items: UnmanagedObject[];
  next: string | null;
  minItems?: 0;
}
export interface UnmanagedObject {
  cluster: string;
  group: string;
  kind: string;
  namespace: string;
  name: string;
  manager: string;
  time?: string;
}
export interface ApplicationSummaryPage {
  items: ApplicationSummary[];
  next: string | null;
  minItems?: 0;
}
export interface ApplicationSummary {
  name: string;
  cluster: string;
  namespace: string;
  origin: "config" | "argocd" | "flux" | "helm";
  source: string;
  sync: "Synced" | "OutOfSync" | "Unknown";
  revision: string | null;
  judged: boolean;
  problems: string[];
  warnings: string[];
  counts: ResourceCounts;
  observedAt: string;
  syncSince: string;
  driftSince: string | null;
}
export interface Report {
  name: string;
  cluster: string;
  namespace: string;
  origin: "config" | "argocd" | "flux" | "helm";
  source: string;
  sync: "Synced" | "OutOfSync" | "Unknown";
  revision: string | null;
  judged: boolean;
  problems: string[];
  warnings: string[];
  counts: ResourceCounts;
  observedAt: string;
  resources: ResourceVerdict[];
}
export interface ResourceVerdict {
  group: string;
  kind: string;
  namespace: string;
  name: string;
  status: "Synced" | "Modified" | "Missing" | "Extraneous" | "Derived" | "Ignored" | "Unknown";
  reason: string;
  differences?: Difference[];
  dismissed?: Dismissal[];
  owner?: ResourceRef;
  hidden?: boolean;
  warnings?: string[];
}
export interface Difference {
  pointer: string;
  path: string;
  change: "changed" | "added" | "removed";
  desired?: Json;
  live?: Json;
  manager?: string;
  time?: string;
  reason: string;
  cause: "cluster" | "source" | "unknown";
  user?: string;
}
export interface Dismissal {
  pointer: string;
  path: string;
  change: "changed" | "added" | "removed";
  desired?: Json;
  live?: Json;
  manager?: string;
  time?: string;
  reason: string;
  ground:
    | "equivalent"
    | "default"
    | "admission"
    | "controller"
    | "mark"
    | "marker"
    | "autoscaler"
    | "delegated"
    | "volatile"
    | "unattributed"
    | "rule";
}
export interface ResourceRef {
  group: string;
  kind: string;
  namespace: string;
  name: string;
}
export interface Tree {
  cluster: string;
  application: string;
  sync: "Synced" | "OutOfSync" | "Unknown";
  observedAt: string;
  roots: TreeNode[];
}
export interface TreeNode {
  group: string;
  kind: string;
  namespace: string;
  name: string;
  status: "Synced" | "Modified" | "Missing" | "Extraneous" | "Derived" | "Ignored" | "Unknown";
  reason: string;
  children: TreeNode[];
}
export interface ResourceState {
  id: string;
  cluster: string;
  resource: ResourceRef;
  at: string;
  change: "observed" | "created" | "updated" | "deleted";
  hash: string | null;
  applications: string[];
  manager: string | null;
  user: string | null;
  gap: string | null;
  object: {
    [k: string]: Json;
  } | null;
}
export interface ResourceVersionPage {
  items: ResourceVersion[];
  next: string | null;
  minItems?: 0;
}
export interface ResourceVersion {
  id: string;
  cluster: string;
  resource: ResourceRef;
  at: string;
  change: "observed" | "created" | "updated" | "deleted";
  hash: string | null;
  applications: string[];
  manager: string | null;
  user: string | null;
  gap: string | null;
}
export interface ResourceDiff {
  from: ResourceState | null;
  to: ResourceState;
  fields: FieldChange[];
}
export interface FieldChange {
  pointer: string;
  path: string;
  change: "changed" | "added" | "removed";
  from?: Json;
  to?: Json;
}
export interface EpisodePage {
  items: Episode[];
  next: string | null;
  minItems?: 0;
}
export interface Episode {
  id: string;
  cluster: string;
  application: string;
  resource: ResourceRef;
  openedAt: string;
  status: "Modified" | "Missing" | "Extraneous";
  closedAt: string | null;
  ending:
    | (
        | "reverted"
        | "deployed"
        | "source-changed"
        | "deleted"
        | "ignored"
        | "superseded"
        | "untracked"
        | "application-removed"
      )
    | null;
  differences: Difference[];
  reason: string;
  durationSeconds: number | null;
  user: string | null;
  gap: string | null;
}
export interface DriftGroupPage {
  items: DriftGroup[];
  next: string | null;
  minItems?: 0;
}
export interface DriftGroup {
  id: string;
  group: string;
  kind: string;
  status: "Modified" | "Missing" | "Extraneous";
  path: string | null;
  manager: string | null;
  count: number;
  applications: number;
  clusters: string[];
  since: string;
  members: {
    id: string;
    cluster: string;
    application: string;
    resource: ResourceRef;
    openedAt: string;
  }[];
}
export interface Timeline {
  since: string;
  until: string;
  stepSeconds: number;
  buckets: TimelineBucket[];
}
export interface TimelineBucket {
  at: string;
  opened: number;
  closed: number;
  open: number;
}
export interface ChangePage {
  items: Change[];
  next: string | null;
  minItems?: 0;
}
export interface Change {
  id: string;
  cluster: string;
  resource: ResourceRef;
  at: string;
  change: "observed" | "created" | "updated" | "deleted";
  hash: string | null;
  applications: string[];
  manager: string | null;
  user: string | null;
  gap: string | null;
  fields: FieldChange[];
  truncated?: boolean;
}
export interface SyncChanged {
  cluster: string;
  application: string;
  from: "Synced" | "OutOfSync" | "Unknown";
  to: "Synced" | "OutOfSync" | "Unknown";
  revision: string | null;
  resources: {
    group: string;
    kind: string;
    namespace: string;
    name: string;
    status: "Modified" | "Missing" | "Extraneous";
    differences: Difference[];
  }[];
  problems: string[];
  truncated?: boolean;
}
export interface DriftChanged {
  episode: string;
  cluster: string;
  application: string;
  resource: ResourceRef;
  openedAt: string;
  status: "Modified" | "Missing" | "Extraneous";
  closedAt: string | null;
  ending:
    | (
        | "reverted"
        | "deployed"
        | "source-changed"
        | "deleted"
        | "ignored"
        | "superseded"
        | "untracked"
        | "application-removed"
      )
    | null;
  differences: Difference[];
  truncated?: boolean;
}
export interface ClusterChanged {
  cluster: string;
  from: "Connecting" | "Watching" | "Blind" | "Retired";
  to: "Connecting" | "Watching" | "Blind" | "Retired";
  reason: string | null;
}
export interface ApplicationListed {
  cluster: string;
  application: string;
  sync: "Synced" | "OutOfSync" | "Unknown";
}
export interface Session {
  authentication: "none" | "required";
  identity: {
    name: string;
    scopes: {
      clusters: string[];
      applications: string[];
    }[];
    expiresAt: string | null;
  } | null;
  demo: boolean;
  version: string;
}
