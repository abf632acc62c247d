import { didYouMean } from "@driftline/config/suggest";
import type { Config } from "@driftline/model";
import { matchesAnyGlob, matchesGlob } from "@driftline/rules";
import { type Outcome, unreadClusters } from "../report/outcome.ts";

/** The part of the fleet that was asked about. An empty list is all of it. */
export interface Selection {
  readonly applications: readonly string[];
  readonly clusters: readonly string[];
  readonly namespace?: string | undefined;
}

/** The configured clusters that `--context` stands for: those of that context, or of that name. */
export function clustersOfContext({ clusters }: Config, context: string): string[] {
  return clusters.filter((cluster) => cluster.context === context || cluster.name === context).map(({ name }) => name);
}

/** Leaves out the clusters that need not be read. With discovery, any of them may define another's applications. */
export function narrowConfig(config: Config, globs: readonly string[]): Config {
  if (config.clusters.length === 0) return config;
  demandMatches("cluster", globs, config.clusters);
  if (config.discover.length > 0) return config;
  const clusters = config.clusters.filter(({ name }) => matchesAnyGlob(globs, name));
  const applications = config.applications.filter((application) =>
    clusters.some(({ name }) => matchesAnyGlob(application.clusters, name)),
  );
  return { ...config, clusters, applications };
}

/** A name that matches nothing is an error, so that a slip cannot pass for "in sync". */
export function narrowOutcome(whole: Outcome, selection: Selection): Outcome {
  demandMatches("cluster", selection.clusters, whole.clusters);
  const onCluster = (name: string): boolean => matchesAnyGlob(selection.clusters, name);
  const inNamespace = (namespace: string): boolean => (selection.namespace ?? namespace) === namespace;
  const candidates = whole.applications.filter(
    ({ cluster, namespace }) => onCluster(cluster) && inNamespace(namespace),
  );
  const byName = selection.applications.length > 0;
  const narrowed = {
    ...whole,
    applications: candidates.filter(({ name }) => matchesAnyGlob(selection.applications, name)),
    clusters: whole.clusters.filter(({ name }) => onCluster(name)),
    unmanaged: whole.unmanaged.filter(
      ({ cluster, namespace }) => !byName && onCluster(cluster) && inNamespace(namespace),
    ),
    // A rule may be for the part that was left out.
    unusedRules: byName || selection.clusters.length > 0 || selection.namespace !== undefined ? [] : whole.unusedRules,
  };
  if (unreadClusters(narrowed).length > 0) return narrowed;
  if (selection.namespace !== undefined && candidates.length === 0) {
    throw new Error(`no application has the namespace ${JSON.stringify(selection.namespace)}`);
  }
  demandMatches("application", selection.applications, candidates);
  return narrowed;
}

function demandMatches(noun: string, globs: readonly string[], known: readonly { readonly name: string }[]): void {
  const names = known.map(({ name }) => name);
  const unmatched = globs.find((glob) => !names.some((name) => matchesGlob(glob, name)));
  if (unmatched !== undefined)
    throw new Error(`no ${noun} matches ${JSON.stringify(unmatched)}${didYouMean(unmatched, names)}`);
}
