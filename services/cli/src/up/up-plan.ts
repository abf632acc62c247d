import type { NatsSettings } from "@driftline/bus";
import { loadConfig } from "@driftline/config";
import type { Config } from "@driftline/model";
import { listenProblem, SetupError } from "@driftline/servers";
import type { HooksFlags, KubeFlags, ListenFlags } from "../flags.ts";
import {
  databaseUrlFromEnvironment,
  hookSettings,
  natsFromEnvironment,
  secretKeyFromEnvironment,
} from "../serve/environment.ts";
import { defaultDataFolder } from "./data-folder.ts";

export interface UpOptions extends ListenFlags, HooksFlags, KubeFlags {
  readonly dataDir?: string;
  readonly natsPort?: number;
  readonly demo: boolean;
  readonly allowUnauthenticated: boolean;
}

/** All that `up` was asked for, checked before any folder is made or server started. */
export interface UpPlan {
  readonly options: UpOptions;
  readonly config: Config;
  readonly dataDir: string;
  readonly hooks: ReturnType<typeof hookSettings>;
  readonly outside: Outside;
}

/** What the user provides. `up` makes the rest in its data folder. */
interface Outside {
  readonly nats?: NatsSettings;
  readonly databaseUrl?: string;
  readonly secretKey?: string;
}

const LISTEN_ADVICE: Readonly<Record<string, string>> = {
  EADDRINUSE: "is in use",
  EACCES: "is not open to this user",
};

export async function planUp(options: UpOptions): Promise<UpPlan> {
  const hooks = hookSettings(options);
  // A recording must never reach real history, whatever the environment names.
  const outside = options.demo
    ? {}
    : { nats: natsFromEnvironment(), databaseUrl: databaseUrlFromEnvironment(), secretKey: secretKeyFromEnvironment() };
  const config = await loadConfig(options.config);
  await checkPort(options.host, options.port, "--port");
  if (options.natsPort) await checkPort("127.0.0.1", options.natsPort, "--nats-port");
  if (hooks.hooksTls) await checkPort(options.host, hooks.hooksTls.port, "--hooks-port");
  if (!options.demo && config.clusters.length === 0) await checkKubeconfig(options);
  return { options, config, hooks, outside, dataDir: options.dataDir ?? defaultDataFolder(options.demo) };
}

async function checkPort(host: string, port: number, flag: string): Promise<void> {
  const problem = await listenProblem(host, port);
  if (problem === undefined) return;
  const advice = LISTEN_ADVICE[problem];
  throw new SetupError(
    advice
      ? `Port ${port} ${advice} on ${host}. Choose another with ${flag}.`
      : `Can't listen on ${host} (${problem}). Choose another address with --host.`,
  );
}

async function checkKubeconfig({ kubeconfig, context }: UpOptions): Promise<void> {
  const { hasKubeconfig } = await import("@driftline/kube");
  if (await hasKubeconfig({ kubeconfig, context })) return;
  throw new SetupError(
    `There is no kubeconfig at ${kubeconfig ?? "~/.kube/config"}.\nName one with --kubeconfig or KUBECONFIG, or look around without a cluster: driftline up --demo`,
  );
}
