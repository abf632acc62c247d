import type { ApplicationSummary, Change, ClusterSummary, Episode } from "@driftline/api";
import { didYouMean } from "@driftline/config/suggest";
import { describeResource, type ResourceRef } from "@driftline/model";
import { warn } from "../terminal/output.ts";
import type { ApiClient } from "./api-client.ts";
import { namesKind } from "./kind-names.ts";

const MOST_CANDIDATES = 2_000;

/** The cluster that the application is on, where that is not in doubt. */
export async function findCluster(api: ApiClient, application: string, given: string | undefined): Promise<string> {
  if (given !== undefined) return given;
  const clusters = await clustersWith(api, application);
  if (clusters.length > 1) {
    throw new Error(
      `${JSON.stringify(application)} is on several clusters; choose with --cluster: ${clusters.join(", ")}`,
    );
  }
  // One that has been removed can still be shown as it was.
  const cluster = clusters[0] ?? (await formerCluster(api, application));
  if (cluster !== undefined) return cluster;
  throw new Error(await describeAbsence(api, application, "; if it was removed, give its --cluster"));
}

/** A name that no application has had may have a future, so it is only worth a warning. */
export async function warnIfAbsent(api: ApiClient, application: string | undefined): Promise<void> {
  if (application === undefined || (await clustersWith(api, application)).length > 0) return;
  const absence =
    (await formerCluster(api, application)) === undefined
      ? await describeAbsence(api, application, " at present")
      : `the application ${JSON.stringify(application)} has been removed`;
  warn(absence);
}

async function formerCluster(api: ApiClient, application: string): Promise<string | undefined> {
  const latestIn = async (path: string) => (await api.list<Change | Episode>(path, { application }, 1)).items[0];
  return ((await latestIn("/changes")) ?? (await latestIn("/drifts")))?.cluster;
}

async function clustersWith(api: ApiClient, application: string): Promise<string[]> {
  const { items } = await api.list<ApplicationSummary>("/applications", { q: application });
  return items.filter(({ name }) => name === application).map(({ cluster }) => cluster);
}

async function describeAbsence(api: ApiClient, application: string, otherwise: string): Promise<string> {
  const { items } = await api.list<ApplicationSummary>("/applications", {}, MOST_CANDIDATES);
  const names = items.map(({ name }) => name);
  return `there is no application ${JSON.stringify(application)}${didYouMean(application, names) || otherwise}`;
}

/** The one that `--cluster` names, or all. A slip in the name is an error, so that it cannot pass for "no drift". */
export async function findClusters(api: ApiClient, given: string | undefined): Promise<readonly ClusterSummary[]> {
  const { items } = await api.list<ClusterSummary>("/clusters");
  if (given === undefined) return items;
  const found = items.filter(({ name }) => name === given);
  if (found.length > 0) return found;
  const names = items.map(({ name }) => name);
  throw new Error(`there is no cluster ${JSON.stringify(given)}${didYouMean(given, names)}`);
}

/** Reads `kind[.group]/name` as kubectl does: in any case, singular, plural or short. */
export function matchResource<Resource extends ResourceRef>(
  resources: readonly Resource[],
  spelled: string,
  namespace?: string,
): Resource | undefined {
  const [, typed, group, name] = /^([^./]+)(?:\.([^/]+))?\/(.+)$/s.exec(spelled) ?? [];
  if (typed === undefined)
    throw new Error(`name the object as kind/name, such as deployment/web, not ${JSON.stringify(spelled)}`);
  const found = resources.filter(
    (resource) =>
      resource.name === name &&
      namesKind(typed, resource.kind) &&
      (group === undefined || group === (resource.group || "core")) &&
      (namespace === undefined || namespace === resource.namespace),
  );
  if (found.length <= 1) return found[0];
  const choices = found.map((resource) => `${describeResource(resource)} (${resource.group || "core"})`);
  throw new Error(`${spelled} could be ${choices.join(" or ")}; add -n, or write kind.group/name`);
}
