import { ClusterResolver, type OnceOptions, observeOnce } from "@driftline/collector/once";
import { loadConfig } from "@driftline/config";
import type { Config } from "@driftline/model";
import { loadJq } from "@driftline/rules";
import type { KubeFlags, PassFlags } from "../flags.ts";
import type { Outcome } from "../report/outcome.ts";
import { configFileOf, kubeconfigOf } from "../settings.ts";
import { dim } from "../terminal/line.ts";
import { tell } from "../terminal/output.ts";
import { showProgress } from "../terminal/progress.ts";
import { counted } from "../terminal/words.ts";
import { favourMainThread, tuneForFirstPass } from "../tune-v8.ts";
import { FleetFold } from "./fleet-fold.ts";
import { clustersOfContext, narrowConfig, narrowOutcome } from "./selection.ts";

export type PassExtras = Pick<OnceOptions, "manifests" | "only" | "proposal" | "onDiscoveryObject">;

/** One reading of the clusters and the sources, with no servers. */
export interface Pass {
  readonly outcome: Outcome;
  readonly fold: FleetFold;
}

/** Readies the process for a pass, and loads the configuration that the flags name. */
export function prepareForPass(flags: KubeFlags): Promise<Config> {
  tuneForFirstPass();
  favourMainThread();
  const file = configFileOf(flags);
  if (file !== undefined && !flags.config) tell([dim(`Using ./${file}`)]);
  return loadConfig(file);
}

/** One pass over the applications that the names and flags select. */
export async function judgeApplications(
  config: Config,
  names: readonly string[],
  flags: PassFlags,
  extras: PassExtras = {},
): Promise<Pass> {
  const { context, namespace } = flags;
  let clusters = flags.cluster ?? [];
  if (context !== undefined && config.clusters.length > 0) {
    clusters = clustersOfContext(config, context);
    if (clusters.length === 0) {
      throw new Error(`no configured cluster has the context ${JSON.stringify(context)}; choose one with --cluster`);
    }
  }
  const { outcome, fold } = await runPass(narrowConfig(config, clusters), flags, extras);
  return { outcome: narrowOutcome(outcome, { applications: names, clusters, namespace }), fold };
}

export async function runPass(config: Config, flags: PassFlags, extras: PassExtras): Promise<Pass> {
  const fold = new FleetFold(await loadJq(), flags);
  const caveats = new Set<string>();
  const progress = showProgress("Connecting");
  try {
    await observeOnce({
      ...extras,
      config,
      kubeconfig: kubeconfigOf(flags),
      context: flags.context,
      sinkFor: fold.sinkFor,
      onWarning: (warning) => caveats.add(warning),
      onProgress: ({ kinds, objects, applications }) =>
        progress.update(
          `Read ${kinds.done} of ${counted(kinds.total, "kind")}, ${counted(objects, "object")}, ${counted(applications, "application")}`,
        ),
    });
    return { outcome: fold.outcome([...caveats]), fold };
  } finally {
    progress.end();
  }
}

/** By the name of each cluster, the context through which it is read. The in-cluster account has none. */
export async function contextsOf(config: Config, flags: KubeFlags): Promise<Map<string, string | undefined>> {
  const clusters = await new ClusterResolver({ kubeconfig: kubeconfigOf(flags), context: flags.context }).resolve(
    config,
  );
  return new Map(clusters.map(({ name, selector }) => [name, selector.context]));
}
