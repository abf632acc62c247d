import * as model from "@driftline/model";
import * as z from "zod";

// The shapes of answers, for the OpenAPI document. The compiler holds each to its interface in the model.

export const components = z.registry<{ id: string }>();

function component<Shape>(id: string, schema: z.ZodType<Shape>): z.ZodType<Shape> {
  components.add(schema, { id });
  return schema;
}

const text = z.string();
const texts = z.array(text);
const count = z.int().min(0);
const time = z.string().meta({ format: "date-time" });
const json = z.custom<model.Json>();
const sync = z.enum(model.SYNC_STATUSES);
const status = z.enum(model.RESOURCE_STATUSES);
const driftStatus = z.enum(model.DRIFT_STATUSES);
const clusterState = z.enum(model.CLUSTER_STATES);
const ending = z.enum(model.EPISODE_ENDINGS);
const truncated = z.boolean().optional();

const refFields = { group: text, kind: text, namespace: text, name: text };
const resource = component<model.ResourceRef>("ResourceRef", z.object(refFields));
const syncCounts = component<model.SyncCounts>(
  "SyncCounts",
  z.object({ Synced: count, OutOfSync: count, Unknown: count }),
);
const resourceCounts = component<model.ResourceCounts>(
  "ResourceCounts",
  z.object({
    Synced: count,
    Modified: count,
    Missing: count,
    Extraneous: count,
    Derived: count,
    Ignored: count,
    Unknown: count,
  }),
);

export function page<Item>(item: z.ZodType<Item>): z.ZodType<model.Page<Item>> {
  return component(`${components.get(item)?.id}Page`, z.object({ items: z.array(item), next: text.nullable() }));
}

export const problem = component<model.Problem>(
  "Problem",
  z.object({ type: text, title: text, status: z.int(), detail: text, parameter: text.optional() }),
);

export const clusterSummary = component<model.ClusterSummary>(
  "ClusterSummary",
  z.object({
    name: text,
    state: clusterState,
    reason: text.nullable(),
    version: text.nullable(),
    labels: z.record(text, text),
    problems: texts,
    unusedRules: texts,
    since: time,
    applications: syncCounts,
  }),
);

export const fleet = component<model.Fleet>(
  "Fleet",
  z.object({
    applications: syncCounts,
    resources: resourceCounts,
    oldestDriftAt: time.nullable(),
    clusters: z.array(clusterSummary),
    lastEventId: text,
  }),
);

export const gap = component<model.Gap>(
  "Gap",
  z.object({ id: text, cluster: text, startedAt: time, endedAt: time.nullable(), reason: text }),
);

export const unmanagedObject = component<model.UnmanagedObject>(
  "UnmanagedObject",
  z.object({ cluster: text, ...refFields, manager: text, time: time.optional() }),
);

const placeFields = { pointer: text, path: text, change: z.enum(["changed", "added", "removed"]) };
const discrepancyFields = {
  ...placeFields,
  desired: json.optional(),
  live: json.optional(),
  manager: text.optional(),
  time: time.optional(),
  reason: text,
};
const differences = z.array(
  component<model.Difference>(
    "Difference",
    z.object({ ...discrepancyFields, cause: z.enum(["cluster", "source", "unknown"]), user: text.optional() }),
  ),
);
const dismissal = component<model.Dismissal>(
  "Dismissal",
  z.object({ ...discrepancyFields, ground: z.enum(model.DISMISSAL_GROUNDS) }),
);

const resourceVerdict = component<model.ResourceVerdict>(
  "ResourceVerdict",
  z.object({
    ...refFields,
    status,
    reason: text,
    differences: differences.optional(),
    dismissed: z.array(dismissal).optional(),
    owner: resource.optional(),
    hidden: z.boolean().optional(),
    warnings: texts.optional(),
  }),
);

const applicationFields = {
  name: text,
  cluster: text,
  namespace: text,
  origin: z.enum(["config", "argocd", "flux", "helm"]),
  source: text,
  sync,
  revision: text.nullable(),
  judged: z.boolean(),
  problems: texts,
  warnings: texts,
  counts: resourceCounts,
  observedAt: time,
};

export const applicationSummary = component<model.ApplicationSummary>(
  "ApplicationSummary",
  z.object({ ...applicationFields, syncSince: time, driftSince: time.nullable() }),
);

export const report = component<model.Report>(
  "Report",
  z.object({ ...applicationFields, resources: z.array(resourceVerdict) }),
);

const treeNode: z.ZodType<model.TreeNode> = component<model.TreeNode>(
  "TreeNode",
  z.object({
    ...refFields,
    status,
    reason: text,
    get children() {
      return z.array(treeNode);
    },
  }),
);

export const tree = component<model.Tree>(
  "Tree",
  z.object({ cluster: text, application: text, sync, observedAt: time, roots: z.array(treeNode) }),
);

const versionFields = {
  id: text,
  cluster: text,
  resource,
  at: time,
  change: z.enum(["observed", "created", "updated", "deleted"]),
  hash: text.nullable(),
  applications: texts,
  manager: text.nullable(),
  user: text.nullable(),
  gap: text.nullable(),
};

export const resourceVersion = component<model.ResourceVersion>("ResourceVersion", z.object(versionFields));

export const resourceState = component<model.ResourceState>(
  "ResourceState",
  z.object({ ...versionFields, object: z.record(text, json).nullable() }),
);

const fields = z.array(
  component<model.FieldChange>("FieldChange", z.object({ ...placeFields, from: json.optional(), to: json.optional() })),
);

export const resourceDiff = component<model.ResourceDiff>(
  "ResourceDiff",
  z.object({ from: resourceState.nullable(), to: resourceState, fields }),
);

export const change = component<model.Change>("Change", z.object({ ...versionFields, fields, truncated }));

const episodeFields = { cluster: text, application: text, resource, openedAt: time };
const driftFields = {
  ...episodeFields,
  status: driftStatus,
  closedAt: time.nullable(),
  ending: ending.nullable(),
  differences,
};

export const episode = component<model.Episode>(
  "Episode",
  z.object({
    id: text,
    ...driftFields,
    reason: text,
    durationSeconds: z.number().nullable(),
    user: text.nullable(),
    gap: text.nullable(),
  }),
);

export const driftGroup = component<model.DriftGroup>(
  "DriftGroup",
  z.object({
    id: text,
    group: text,
    kind: text,
    status: driftStatus,
    path: text.nullable(),
    manager: text.nullable(),
    count,
    applications: count,
    clusters: texts,
    since: time,
    members: z.array(z.object({ id: text, ...episodeFields })),
  }),
);

const timelineBucket = component<model.TimelineBucket>(
  "TimelineBucket",
  z.object({ at: time, opened: count, closed: count, open: count }),
);

export const timeline = component<model.Timeline>(
  "Timeline",
  z.object({ since: time, until: time, stepSeconds: z.number(), buckets: z.array(timelineBucket) }),
);

export const session = component<model.Session>(
  "Session",
  z.object({
    authentication: z.enum(["none", "required"]),
    identity: z
      .object({
        name: text,
        scopes: z.array(z.object({ clusters: texts, applications: texts })),
        expiresAt: time.nullable(),
      })
      .nullable(),
    demo: z.boolean(),
    version: text,
  }),
);

const envelope = {
  specversion: z.literal("1.0"),
  id: text,
  source: text,
  subject: text.optional(),
  time,
  datacontenttype: z.literal("application/json"),
};

const syncChanged = component<model.SyncChanged>(
  "SyncChanged",
  z.object({
    cluster: text,
    application: text,
    from: sync,
    to: sync,
    revision: text.nullable(),
    resources: z.array(z.object({ ...refFields, status: driftStatus, differences })),
    problems: texts,
    truncated,
  }),
);
const driftChanged = component<model.DriftChanged>(
  "DriftChanged",
  z.object({ episode: text, ...driftFields, truncated }),
);
const clusterChanged = component<model.ClusterChanged>(
  "ClusterChanged",
  z.object({ cluster: text, from: clusterState, to: clusterState, reason: text.nullable() }),
);
const applicationListed = component<model.ApplicationListed>(
  "ApplicationListed",
  z.object({ cluster: text, application: text, sync }),
);

export const event = component<model.DriftlineEvent>(
  "DriftlineEvent",
  z.union([
    z.object({ ...envelope, type: z.literal("driftline.sync.changed"), data: syncChanged }),
    z.object({
      ...envelope,
      type: z.enum(["driftline.drift.opened", "driftline.drift.updated", "driftline.drift.closed"]),
      data: driftChanged,
    }),
    z.object({ ...envelope, type: z.literal("driftline.cluster.changed"), data: clusterChanged }),
    z.object({
      ...envelope,
      type: z.enum(["driftline.application.added", "driftline.application.removed"]),
      data: applicationListed,
    }),
  ]),
);
