import {
  type DeployerState,
  jsonEqual,
  type KubeObject,
  type ResourceRef,
  resourceKey,
  type StringMap,
} from "@driftline/model";
import { isCommitId } from "../../fetch/git/revision.ts";
import { Fields } from "../../fields.ts";
import { overridesOf } from "./overrides.ts";
import { sourcesOf } from "./read-sources.ts";

/** What Argo CD says of an Application, less what it rewrites at each refresh. */
export interface ArgoStatus {
  readonly labels: StringMap | undefined;
  readonly state: DeployerState;
  /** The deployed commit. Of several sources', it is the one that the last sync changed. */
  readonly commit: { readonly url: string; readonly id: string } | undefined;
  /** The sources' options are those of the last sync. */
  readonly optionsAreDeployed: boolean;
  readonly inventory: readonly ResourceRef[] | undefined;
}

export function statusOf(object: KubeObject): ArgoStatus {
  const application = new Fields(object);
  const [status, sources] = [application.at("status"), sourcesOf(application.at("spec"))];
  const history = status.list("history");
  const sync = status.text("sync", "status");
  // An Application that was in sync from the start has no history.
  const lastSync = history.at(-1) ?? new Fields(sync === "Synced" ? status.json.sync : undefined);
  const revisions = revisionsOf(lastSync);
  const earlier = revisionsOf(history.at(-2) ?? new Fields(undefined));
  const commits = revisions
    .map((id, at) => ({ url: sources[at]?.text("repoURL")?.trim() ?? "", id }))
    .filter(({ id }) => isCommitId(id));
  const automated = application.at("spec", "syncPolicy", "automated");
  const phase = status.text("operationState", "phase");
  const optionsAreDeployed = jsonEqual(sourcesOf(lastSync).map(optionsOf), sources.map(optionsOf));
  return {
    labels: object.metadata.labels ?? undefined,
    state: {
      tool: "argocd",
      revision: revisions.join(",") || null,
      sync: sync ?? null,
      selfHeal: automated.flag("selfHeal") && automated.json.enabled !== false,
      suspended: object.metadata.annotations?.["argocd.argoproj.io/skip-reconcile"] === "true",
      deploying: application.has("operation") || phase === "Running" || phase === "Terminating",
      overrides: overridesOf(object),
    },
    commit: commits.find(({ id }) => !earlier.includes(id)) ?? commits[0],
    optionsAreDeployed,
    inventory: deployedResources(status, optionsAreDeployed && jsonEqual(revisions, revisionsOf(status.at("sync")))),
  };
}

/** The objects that Argo CD last rendered, deployed or not. */
export function desiredResources(status: Fields): ResourceRef[] | undefined {
  return resourcesOf(status, (resource) => !resource.flag("requiresPruning"));
}

/** A resource that is out of sync may be new in the source, unless a sync applied it or the source has not moved. */
function deployedResources(status: Fields, sourceStandsStill: boolean): ResourceRef[] | undefined {
  const applied = new Set(
    status
      .list("operationState", "syncResult", "resources")
      .filter((result) => result.text("status") === "Synced")
      .map((result) => resourceKey(refIn(result))),
  );
  // A sync's result gives the destination's namespace even to what has none.
  const destination = status.text("sync", "comparedTo", "destination", "namespace") ?? "";
  const isApplied = (ref: ResourceRef): boolean =>
    applied.has(resourceKey(ref)) || applied.has(resourceKey({ ...ref, namespace: ref.namespace || destination }));
  return resourcesOf(
    status,
    (resource) =>
      sourceStandsStill ||
      resource.text("status") !== "OutOfSync" ||
      resource.flag("requiresPruning") ||
      isApplied(refIn(resource)),
  );
}

function resourcesOf(status: Fields, counts: (resource: Fields) => boolean): ResourceRef[] | undefined {
  if (!status.has("resources")) return undefined;
  return status
    .list("resources")
    .filter((resource) => !resource.flag("hook") && counts(resource))
    .map(refIn);
}

function refIn(resource: Fields): ResourceRef {
  const text = (field: string): string => resource.text(field) ?? "";
  return { group: text("group"), kind: text("kind"), namespace: text("namespace"), name: text("name") };
}

function revisionsOf(sync: Fields): string[] {
  const revision = sync.text("revision");
  return sync.has("revisions") ? sync.texts("revisions") : revision ? [revision] : [];
}

function optionsOf({ json: { targetRevision: _resolved, ...options } }: Fields): object {
  return options;
}
