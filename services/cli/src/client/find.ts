import { didYouMean } from "@driftline/config/suggest";
import {
  type ApplicationSummary,
  type ClusterSummary,
  describeResource,
  type Episode,
  type ResourceRef,
} from "@driftline/model";
import { type ApiClient, clusterPath } from "./api-client.ts";

const MOST_CANDIDATES = 2_000;

/** The cluster that the application is on, where that is not in doubt. */
export async function findCluster(api: ApiClient, application: string, given: string | undefined): Promise<string> {
  if (given !== undefined) return given;
  const { items } = await api.list<ApplicationSummary>("/applications", { q: application });
  const clusters = items.filter(({ name }) => name === application).map(({ cluster }) => cluster);
  if (clusters.length > 1) {
    throw new Error(
      `${JSON.stringify(application)} is on several clusters; choose with --cluster: ${clusters.join(", ")}`,
    );
  }
  // One that has been removed can still be shown as it was.
  const cluster = clusters[0] ?? (await api.list<Episode>("/drifts", { application }, 1)).items[0]?.cluster;
  if (cluster !== undefined) return cluster;
  const all = await api.list<ApplicationSummary>("/applications", {}, MOST_CANDIDATES);
  const hint = didYouMean(
    application,
    all.items.map(({ name }) => name),
  );
  throw new Error(
    `there is no application ${JSON.stringify(application)}${hint || "; if it was removed, give its --cluster"}`,
  );
}

/** The one that `--cluster` names, or all. A slip in the name is an error, so that it cannot pass for "no drift". */
export async function findClusters(api: ApiClient, given: string | undefined): Promise<readonly ClusterSummary[]> {
  return given === undefined
    ? (await api.list<ClusterSummary>("/clusters")).items
    : [await api.get(clusterPath(given))];
}

/** kubectl's short names for the kinds that people most often ask about. */
const SHORT_NAMES: ReadonlyMap<string, string> = new Map([
  ["cj", "cronjob"],
  ["cm", "configmap"],
  ["crd", "customresourcedefinition"],
  ["deploy", "deployment"],
  ["ds", "daemonset"],
  ["hpa", "horizontalpodautoscaler"],
  ["ing", "ingress"],
  ["netpol", "networkpolicy"],
  ["ns", "namespace"],
  ["pdb", "poddisruptionbudget"],
  ["pv", "persistentvolume"],
  ["pvc", "persistentvolumeclaim"],
  ["sa", "serviceaccount"],
  ["sts", "statefulset"],
  ["svc", "service"],
]);

/** Reads `kind[.group]/name` as kubectl does: in any case, singular, plural or short. */
export function matchResource(
  resources: readonly ResourceRef[],
  spelled: string,
  namespace?: string,
): ResourceRef | undefined {
  const [, typed, group, name] = /^([^./]+)(?:\.([^/]+))?\/(.+)$/s.exec(spelled) ?? [];
  if (typed === undefined)
    throw new Error(`name the object as kind/name, such as deployment/web, not ${JSON.stringify(spelled)}`);
  const wanted = SHORT_NAMES.get(typed.toLowerCase()) ?? typed.toLowerCase();
  const found = resources.filter((resource) => {
    const kind = resource.kind.toLowerCase();
    return (
      resource.name === name &&
      [kind, `${kind}s`, `${kind}es`, kind.replace(/y$/, "ies")].includes(wanted) &&
      (group === undefined || group === (resource.group || "core")) &&
      (namespace === undefined || namespace === resource.namespace)
    );
  });
  if (found.length <= 1) return found[0];
  const choices = found.map((resource) => `${describeResource(resource)} (${resource.group || "core"})`);
  throw new Error(`${spelled} could be ${choices.join(" or ")}; add -n, or write kind.group/name`);
}
