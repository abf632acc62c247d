import { existsSync } from "node:fs";
import { chown, type FileHandle, lstat, mkdir, open, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Command, runChild } from "./child.ts";
import type { InstallOptions } from "./installer.ts";
import { endOrphan } from "./orphans.ts";
import { ensurePostgres, type PostgresProgram } from "./postgres-program.ts";
import { errorCode } from "./setup-error.ts";
import type { ServerSpec } from "./supervisor.ts";

export interface PrivatePostgres {
  /** Postgres' own folder. Its process is recorded beside it, where Postgres' account can't write. */
  readonly folder: string;
  readonly port: number;
  readonly user: string;
  readonly password: string;
  /** Deletes what an earlier run stored. */
  readonly afresh?: boolean;
  /** An existing cluster is given the password, in the place of one that was lost. */
  readonly resetPassword?: boolean;
  readonly settings?: Readonly<Record<string, string>>;
}

export interface PreparedPostgres extends ServerSpec {
  readonly program: PostgresProgram;
  /** The folder held no cluster, so one was made. */
  readonly isNew: boolean;
  /** A file that is there for as long as the cluster is. */
  readonly versionFile: string;
  /** Writes a new cluster through to the disk. It is left out of the start, so call it once the server runs. */
  flush(): Promise<void>;
  close(): Promise<void>;
}

/** Small, for one writer and a few readers. Commits stay synchronous. */
const SETTINGS: Readonly<Record<string, string>> = {
  listen_addresses: "127.0.0.1",
  unix_socket_directories: "",
  shared_buffers: "16MB",
  max_connections: "40",
  autovacuum_max_workers: "1",
  max_parallel_workers_per_gather: "0",
  max_logical_replication_workers: "0",
  max_wal_senders: "0",
  wal_level: "minimal",
  random_page_cost: "1.1",
  jit: "off",
  // Shared memory of this kind lies in the data folder, and is not leaked to /dev/shm by `kill -9`.
  dynamic_shared_memory_type: "mmap",
  log_checkpoints: "off",
  log_line_prefix: "",
  log_min_error_statement: "panic",
};

/** Makes `folder` ready for a Postgres that only the holder of the password can use, on loopback. */
export async function preparePostgres(
  server: PrivatePostgres,
  options: InstallOptions = {},
): Promise<PreparedPostgres> {
  const { folder } = server;
  const processRecord = `${folder}.process`;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await endOrphan(processRecord, "SIGQUIT");
  if (server.afresh) await discard(folder);
  const versionFile = join(folder, "data/PG_VERSION");
  const major = await firstLine(versionFile);
  const program = await ensurePostgres(major === undefined ? undefined : Number(major), options);
  await handOver(folder, program);

  const handle = await open(folder, "r");
  const seen = asSeenByPostgres(folder, handle, program);
  try {
    if (major === undefined) await initialize(server, seen, options.signal);
    else if (server.resetPassword) await setPassword(server, seen, options.signal);
  } catch (error) {
    await handle.close();
    throw error;
  }

  const settings = Object.entries({ ...SETTINGS, ...server.settings, port: server.port });
  const args = ["-D", seen.path("data"), ...settings.flatMap(([name, value]) => ["-c", `${name}=${value}`])];
  return {
    name: "Postgres",
    program,
    isNew: major === undefined,
    versionFile,
    async command() {
      // No server of ours is running, so an id in the lock file is a zombie's or a stranger's. This variable makes
      // Postgres overlook that id, and still check that no old backend holds the shared memory.
      const stalePid = await firstLine(join(folder, "data/postmaster.pid"));
      const env = { ...program.env, PG_GRANDPARENT_PID: stalePid };
      return { ...seen.command("postgres", args), env, orphanSignal: "SIGQUIT" };
    },
    readyLine: /database system is ready to accept connections/,
    stopSignal: "SIGINT",
    processRecord,
    async flush() {
      if (major === undefined) await runChild(seen.command("initdb", ["--sync-only", "-D", seen.path("data")]));
    },
    close: () => handle.close(),
  };
}

/** The folder as Postgres' programs see it. */
interface PostgresFolder {
  readonly program: PostgresProgram;
  path(name: string): string;
  command(name: string, args: readonly string[]): Command;
}

/**
 * Under another account, Postgres may have no right to the folders above its own, such as root's home.
 * It is given the folder open, and reaches it through the descriptor, so that no permission has to be widened.
 */
function asSeenByPostgres(folder: string, handle: FileHandle, program: PostgresProgram): PostgresFolder {
  const { binFolder, env, account } = program;
  const folderDescriptor = account && process.platform === "linux" ? handle.fd : undefined;
  return {
    program,
    path: (name) => join(folderDescriptor === undefined ? folder : "/proc/self/fd/3", name),
    command: (name, args) => ({ file: join(binFolder, name), args, cwd: "/", env, account, folderDescriptor }),
  };
}

/** The cluster gets its name only when it is whole, so an interrupted first start leaves nothing to mend. */
async function initialize(
  server: PrivatePostgres,
  seen: PostgresFolder,
  signal: AbortSignal | undefined,
): Promise<void> {
  const { account } = seen.program;
  const [draft, passwordFile] = [join(server.folder, "draft"), join(server.folder, "password")];
  for (const path of [draft, passwordFile]) await rm(path, { recursive: true, force: true, maxRetries: 5 });
  await writeFile(passwordFile, server.password, { mode: 0o600, flag: "wx" });
  if (account) await chown(passwordFile, account.uid, account.gid);
  const access = ["--username", server.user, "--pwfile", seen.path("password"), "--auth", "scram-sha-256"];
  const args = ["-D", seen.path("draft"), "--no-sync", "--encoding", "UTF8", "--locale", "C", ...access];
  // Nothing needs the database until the first pass is through.
  await runChild({ ...seen.command("initdb", args), background: true }, signal).finally(() => rm(passwordFile));
  await rename(draft, join(server.folder, "data"));
}

/** In single-user mode, which asks for no password. The new one is a generated one, and needs no quoting. */
async function setPassword(
  server: PrivatePostgres,
  seen: PostgresFolder,
  signal: AbortSignal | undefined,
): Promise<void> {
  await rm(join(server.folder, "data/postmaster.pid"), { force: true });
  const args = ["--single", "-D", seen.path("data"), "-c", "exit_on_error=on", "postgres"];
  const input = `alter role ${server.user} password '${server.password}'\n`;
  await runChild({ ...seen.command("postgres", args), input }, signal);
}

/** The cluster loses its name first, so that half of one is never taken for a whole. */
async function discard(folder: string): Promise<void> {
  await rm(join(folder, "draft"), { recursive: true, force: true });
  if (existsSync(join(folder, "data"))) await rename(join(folder, "data"), join(folder, "draft"));
}

/** Also mends a folder that was restored from a backup, or whose account has changed. */
async function handOver(folder: string, { account }: PostgresProgram): Promise<void> {
  if (account === undefined || (await lstat(folder)).uid === account.uid) return;
  await runChild({
    file: "chown",
    args: ["-hR", `${account.uid}:${account.gid}`, folder],
    env: { PATH: "/usr/bin:/bin:/usr/sbin" },
  });
}

async function firstLine(file: string): Promise<string | undefined> {
  try {
    return (await readFile(file, "utf8")).split("\n")[0];
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}
