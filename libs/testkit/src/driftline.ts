import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Account, type Child, type Exit, freePort, startChild } from "@driftline/servers";
import { eventually } from "./eventually.ts";
import { processTree, signalProcess } from "./process-tree.ts";
import { type RunOptions, type RunResult, run } from "./run.ts";
import { tempDir } from "./temp-dir.ts";

export const CHECKOUT: string = fileURLToPath(new URL("../../..", import.meta.url));
const BUILT = [process.execPath, join(CHECKOUT, "bin/driftline.js")] as const;

/** The developer's own clusters, servers and settings must never reach a test. */
function isolated(env: NodeJS.ProcessEnv | undefined): NodeJS.ProcessEnv {
  const own = Object.keys(process.env).filter((name) => /^(DRIFTLINE_|NATS_|DATABASE_URL|KUBERNETES_|PG)/.test(name));
  const unset = Object.fromEntries(own.map((name) => [name, undefined]));
  return { ...unset, KUBECONFIG: "/nonexistent/kubeconfig", NO_COLOR: "1", ...env };
}

/** Runs the built command to its end. */
export function runDriftline(args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  return run(BUILT[0], [BUILT[1], ...args], { ...options, env: isolated(options.env) });
}

export interface StartOptions {
  readonly env?: NodeJS.ProcessEnv;
  readonly cwd?: string;
  readonly account?: Account;
  /** Another `driftline` than the checkout's. */
  readonly command?: readonly [string, ...string[]];
}

export interface RunningDriftline extends Child {
  /** All that it wrote, on both streams. */
  log(): string;
}

/** Starts the built command, and leaves it running. */
export function startDriftline(args: readonly string[], options: StartOptions = {}): RunningDriftline {
  const [file, ...before] = options.command ?? BUILT;
  const lines: string[] = [];
  const child = startChild({
    file,
    args: [...before, ...args],
    cwd: options.cwd,
    account: options.account,
    env: { ...process.env, ...isolated(options.env) },
    onLine: (line) => lines.push(line),
  });
  return { ...child, log: () => lines.join("\n") };
}

export interface UpOptions extends StartOptions {
  /** The content of driftline.yaml, or the path of one. */
  readonly config?: object | string;
  readonly args?: readonly string[];
  readonly dataDir?: string;
  readonly port?: number;
}

export interface RunningUp extends Omit<RunningDriftline, "stop"> {
  readonly url: string;
  readonly port: number;
  readonly dataDir: string;
  /** The answer of a route under /api/v1. Throws unless it is 200. */
  get<T = unknown>(path: string): Promise<T>;
  /** SIGTERM. */
  stop(): Promise<Exit>;
  /** `kill -9` of it and all its descendants. */
  kill(): Promise<void>;
}

/** Starts the built `driftline up`, and waits until it is ready. */
export async function startUp(options: UpOptions = {}): Promise<RunningUp> {
  const port = options.port ?? (await freePort());
  const dataDir = options.dataDir ?? join(tempDir("up"), "data");
  const config = options.config === undefined ? [] : ["--config", configFile(options.config)];
  const args = ["up", "--port", String(port), "--data-dir", dataDir, ...config, ...(options.args ?? [])];
  const child = startDriftline(args, options);
  const url = `http://127.0.0.1:${port}`;
  await eventually(async () => !child.running() || (await fetch(`${url}/readyz`)).ok, { timeoutMs: 60_000 }).catch(() =>
    child.stop("SIGKILL"),
  );
  if (!child.running()) throw new Error(`driftline up ${(await child.exited).description}\n${child.log()}`);
  return {
    ...child,
    url,
    port,
    dataDir,
    async get<T>(path: string): Promise<T> {
      const response = await fetch(`${url}/api/v1${path}`);
      if (!response.ok) throw new Error(`GET ${path.slice(0, 200)}: ${response.status} ${await response.text()}`);
      return (await response.json()) as T;
    },
    stop: () => child.stop("SIGTERM", 60_000),
    async kill() {
      if (child.running()) for (const { pid } of processTree(child.pid)) signalProcess(pid, "SIGKILL");
      await child.exited;
    },
  };
}

export function configFile(config: object | string): string {
  if (typeof config === "string") return config;
  const file = join(tempDir("config"), "driftline.yaml");
  writeFileSync(file, JSON.stringify(config, undefined, 2));
  return file;
}
