import { get, type IncomingMessage } from "node:http";
import { Bus } from "@driftline/bus";
import { createLogger, createRegistry } from "@driftline/service";
import {
  configFile,
  eventually,
  freePort,
  runDriftline,
  startDriftline,
  startNats,
  startPostgres,
} from "@driftline/testkit";
import postgres from "postgres";
import { followLines } from "./lines.ts";
import { cpuSecondsOf, megabytesOf } from "./usage.ts";

/** Those that the manual advises for a busy fleet. */
const POSTGRES_SETTINGS = {
  fsync: "on",
  shared_buffers: "1536MB",
  max_wal_size: "3GB",
  checkpoint_timeout: "15min",
  wal_compression: "lz4",
};

export type Rig = Awaited<ReturnType<typeof startRig>>;

/** The built reconciler and query service over a real NATS and a durable Postgres, each a process of its own. */
export async function startRig(nodeOptions: string) {
  const [nats, database] = await Promise.all([startNats(), startPostgres({ settings: POSTGRES_SETTINGS })]);
  const env = { NATS_URL: nats.url, DATABASE_URL: database.url, NODE_OPTIONS: nodeOptions };
  const migration = await runDriftline(["migrate"], { env });
  if (migration.code !== 0) throw new Error(`driftline migrate failed: ${migration.stderr}`);

  const [port, healthPort] = [await freePort(), await freePort()];
  const config = configFile({ access: { maxSubscribers: 2_000 } });
  const reconciler = startDriftline(["reconciler", "--port", String(healthPort)], { env });
  const query = startDriftline(["query", "--port", String(port), "--config", config], { env });
  const url = `http://127.0.0.1:${port}`;
  await eventually(async () => (await fetch(`${url}/readyz`)).ok);
  const bus = new Bus({
    settings: { url: nats.url },
    logger: createLogger("bench", "warn"),
    registry: createRegistry(),
    role: "collector",
  });
  const sql = postgres(database.url, { max: 1, idle_timeout: 1 });

  const roots = { reconciler: reconciler.pid, query: query.pid, nats: nats.pid(), postgres: database.pid() };
  const byService = (usage: (root: number | undefined) => number): Record<string, number> =>
    Object.fromEntries(Object.entries(roots).map(([name, root]) => [name, usage(root)]));

  return {
    bus,
    sql,
    async get<T>(path: string): Promise<T> {
      for (const service of [reconciler, query])
        if (!service.running()) throw new Error(`A service ended:\n${service.log()}`);
      const response = await fetch(`${url}/api/v1${path}`);
      if (!response.ok) throw new Error(`GET ${path}: ${response.status} ${await response.text()}`);
      return (await response.json()) as T;
    },
    /** Resolves once subscribed. `onData` gets the text of each event. */
    subscribe(search: string, onData: (text: string) => void): Promise<IncomingMessage> {
      return followLines(get(`${url}/api/v1/events${search}`, { agent: false }), (line) => {
        if (line.startsWith("data:")) onData(line.slice("data:".length));
      });
    },
    megabytes: () => byService(megabytesOf),
    cpuSeconds: () => byService(cpuSecondsOf),
    async streamMegabytes(): Promise<number> {
      const streams = await bus.link().manager.streams.list().next();
      return streams.reduce((sum, { state }) => sum + state.bytes, 0) / 2 ** 20;
    },
    async stop(): Promise<void> {
      await Promise.all([bus.close(), sql.end(), reconciler.stop("SIGTERM", 60_000), query.stop("SIGTERM", 60_000)]);
      await Promise.all([nats.stop(), database.stop()]);
    },
  };
}
