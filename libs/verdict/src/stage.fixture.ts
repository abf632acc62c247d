import {
  type ApplicationDefinition,
  type Fact,
  type Finding,
  getOwn,
  isJsonObject,
  type Json,
  type JsonObject,
  type KubeObject,
  LIVE_PRODUCER,
  type ManagedFieldsEntry,
  refOf,
  type ServedKind,
  splitApiVersion,
} from "@driftline/model";
import { loadJq } from "@driftline/rules";
import { ClusterFold } from "./cluster-fold.ts";
import { allFindings } from "./steps.ts";

const jq = await loadJq();
export const DEFINER = "config:test";
export const START = Date.parse("2030-01-01T00:00:00Z");

const served = (group: string, kind: string, versions = ["v1"], namespaced = true): ServedKind => ({
  group,
  kind,
  plural: `${kind.toLowerCase()}s`,
  namespaced,
  versions,
});

export const KINDS: readonly ServedKind[] = [
  ...["ConfigMap", "Secret", "Service", "Endpoints", "PersistentVolumeClaim"].map((kind) => served("", kind)),
  served("", "PersistentVolume", ["v1"], false),
  served("apps", "Deployment"),
  served("apps", "StatefulSet"),
  served("autoscaling", "HorizontalPodAutoscaler", ["v2", "v1"]),
  served("example.com", "Broker"),
];

/** An object of one of `KINDS` at its preferred version, in the namespace `shop` if it has one. */
export function object(kind: string, name: string, body: JsonObject = {}, metadata: JsonObject = {}): KubeObject {
  const type = KINDS.find((candidate) => candidate.kind === kind) ?? served("example.com", kind);
  const apiVersion = [type.group, type.versions[0]].filter(Boolean).join("/");
  return { apiVersion, kind, ...body, metadata: { name, ...(type.namespaced && { namespace: "shop" }), ...metadata } };
}

function fieldsOf(value: Json | undefined): JsonObject {
  const entries = isJsonObject(value) ? Object.entries(value) : [];
  return Object.fromEntries(entries.map(([key, child]) => [`f:${key}`, fieldsOf(child)]));
}

function merged(base: JsonObject, patch: JsonObject): JsonObject {
  const patched = Object.entries(patch).map(([key, value]) => {
    const old = getOwn(base, key);
    return [key, isJsonObject(old) && isJsonObject(value) ? merged(old, value) : value];
  });
  return { ...base, ...Object.fromEntries(patched) };
}

/** The object after a write that adds these fields; by default, one that made all of it. */
export function writtenBy(manager: string, base: KubeObject, patch: JsonObject = base): KubeObject {
  const entry: ManagedFieldsEntry = { manager, operation: "Update", fieldsV1: fieldsOf(patch) };
  const result = { ...base, ...merged(base, patch) };
  return {
    ...result,
    metadata: { ...result.metadata, managedFields: [...(base.metadata.managedFields ?? []), entry] },
  };
}

export function marked(base: KubeObject, metadata: JsonObject): KubeObject {
  return { ...base, ...merged(base, { metadata }) };
}

export function trackingId(base: KubeObject, instance = "shop"): JsonObject {
  const { group, kind, name } = refOf(base);
  return { annotations: { "argocd.argoproj.io/tracking-id": `${instance}:${group}/${kind}:shop/${name}` } };
}

export function byArgo(base: KubeObject, instance = "shop"): KubeObject {
  return writtenBy("argocd-controller", marked(base, trackingId(base, instance)));
}

export const HELM_MARKS = {
  annotations: { "meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": "shop" },
};

export function byHelm(base: KubeObject, manager = "helm"): KubeObject {
  return writtenBy(manager, marked(base, HELM_MARKS));
}

/** A fold, and the collectors' side of the conversation with it. */
export class Stage {
  readonly fold = new ClusterFold("east", jq);
  now = START;

  tell(...facts: readonly Fact[]): Finding[] {
    return this.tellAs(LIVE_PRODUCER, ...facts);
  }

  tellAs(producer: string, ...facts: readonly Fact[]): Finding[] {
    return facts.flatMap((fact) => allFindings(this.fold.observe(producer, { ...fact, at: this.now })));
  }

  /** A whole epoch of the live producer. */
  list(objects: readonly KubeObject[], kinds = KINDS): Finding[] {
    return this.tell(
      { kind: "epoch-began" },
      { kind: "kinds-discovered", kinds, failedGroups: [] },
      ...objects.map((seen): Fact => ({ kind: "object-seen", object: seen })),
      ...kinds.map(
        ({ group, kind, versions: [version = ""] }): Fact => ({ kind: "kind-listed", type: { group, kind, version } }),
      ),
      { kind: "epoch-complete" },
    );
  }

  /** Both producers' first epochs, for the one application `shop`. */
  start(
    desired: readonly KubeObject[],
    live: readonly KubeObject[],
    definition: Partial<ApplicationDefinition> = {},
  ): this {
    this.tellAs(DEFINER, { kind: "epoch-began" });
    this.define(desired, definition);
    this.tellAs(DEFINER, { kind: "epoch-complete" });
    this.list(live);
    return this;
  }

  define(
    objects: readonly KubeObject[],
    definition: Partial<ApplicationDefinition> = {},
    producer = DEFINER,
  ): Finding[] {
    return this.tellAs(producer, {
      kind: "application-defined",
      definition: { ...SHOP, ...definition },
      desired: { kind: "rendered", revision: "r1", objects: objects.map((item) => ({ object: item })) },
    });
  }

  see(seen: KubeObject): Finding[] {
    return this.tell({ kind: "object-seen", object: seen });
  }

  remove(gone: KubeObject): Finding[] {
    return this.tell({ kind: "object-gone", resource: refOf(gone), version: splitApiVersion(gone.apiVersion).version });
  }

  /** An application's resources as `name: status`, with ` < owner` where there is one. */
  statuses(name = "shop"): Record<string, string> {
    const resources = this.fold.reports().find((report) => report.name === name)?.resources ?? [];
    return Object.fromEntries(
      resources.map(({ name, status, owner }) => [name, owner ? `${status} < ${owner.name}` : status]),
    );
  }
}

export const SHOP: ApplicationDefinition = {
  name: "shop",
  namespace: "shop",
  origin: "config",
  source: "./shop",
  rules: {},
};
