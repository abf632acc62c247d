import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { freePort, launch, preparePostgres } from "@driftline/servers";
import postgres from "postgres";
import { eventually } from "./eventually.ts";
import { childrenOf, signalProcess } from "./process-tree.ts";
import { removeDir, tempDir } from "./temp-dir.ts";
import { startTestProcess, type TestProcess } from "./test-process.ts";

export interface TestPostgres extends TestProcess {
  /** Of a database that is empty at the start. */
  readonly url: string;
  readonly port: number;
  /** Holds `pg_dump` and the rest, where they are installed. */
  readonly binFolder: string;
  /** Makes another empty database, and gives its URL. */
  createDatabase(): Promise<string>;
  stop(): Promise<void>;
}

export interface PostgresOptions {
  /** Server settings. `fsync` is off unless set here, which loses nothing short of a power cut. */
  readonly settings?: Readonly<Record<string, string>>;
}

export async function startPostgres(options: PostgresOptions = {}): Promise<TestPostgres> {
  const [root, port, password] = [tempDir("postgres"), await freePort(), randomBytes(12).toString("hex")];
  const settings = { fsync: "off", max_connections: "200", ...options.settings };
  const spec = await preparePostgres({ folder: join(root, "postgres"), port, user: "driftline", password, settings });
  // After `kill -9`, Postgres refuses to start until the old backends have gone.
  const server = await startTestProcess(() => eventually(() => launch(spec), { timeoutMs: 15_000 }));
  const urlOf = (database: string): string => `postgres://driftline:${password}@127.0.0.1:${port}/${database}`;
  // Each backend is a process of its own, and would go on answering.
  const signalBackends = (signal: NodeJS.Signals): void => {
    for (const pid of childrenOf(server.pid())) signalProcess(pid, signal);
  };
  const kill = async (): Promise<void> => {
    server.pause();
    signalBackends("SIGKILL");
    await server.kill();
  };
  let databases = 0;
  return {
    ...server,
    url: urlOf("postgres"),
    port,
    binFolder: spec.program.binFolder,
    kill,
    restart: () => kill().then(server.start),
    pause() {
      server.pause();
      signalBackends("SIGSTOP");
    },
    resume() {
      signalBackends("SIGCONT");
      server.resume();
    },
    async createDatabase() {
      const name = `test_${++databases}`;
      const sql = postgres(urlOf("postgres"), { max: 1 });
      await sql`create database ${sql(name)} template template0`.finally(() => sql.end());
      return urlOf(name);
    },
    async stop() {
      signalBackends("SIGCONT");
      await server.end("SIGQUIT");
      await spec.close();
      await removeDir(root);
    },
  };
}
