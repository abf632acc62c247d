import { dirname, join } from "node:path";
import { messageOf } from "@driftline/model";
import { fromApt, unpackedLibraries } from "./apt.ts";
import { type Account, runChild } from "./child.ts";
import { fromCondaForge } from "./conda.ts";
import { installCommand } from "./install-advice.ts";
import { type InstallOptions, install, isInstalled } from "./installer.ts";
import { postgresAccount } from "./postgres-account.ts";
import {
  cacheFolder,
  findAllExecutables,
  findExecutable,
  HOMEBREW_PREFIXES,
  pathFolders,
  subfolders,
} from "./search-path.ts";
import { SetupError } from "./setup-error.ts";

export interface PostgresProgram {
  /** Holds `postgres` and `initdb`. */
  readonly binFolder: string;
  readonly major: number;
  readonly env: NodeJS.ProcessEnv;
  readonly account: Account | undefined;
}

const OLDEST_MAJOR = 14;
/** Root's own cache is usually behind a home folder that Postgres' account may not enter. */
const SYSTEM_CACHE = "/var/cache/driftline";

const cacheFor = (account: Account | undefined): string => (account ? SYSTEM_CACHE : cacheFolder());

/** The first Postgres that runs here, of this major version if one is given. */
export async function findPostgres(major?: number): Promise<PostgresProgram | undefined> {
  const account = await postgresAccount();
  for (const { binFolder, libraries } of candidates(account)) {
    // None of the user's PG* variables, nor any credential, reaches the server.
    const env = { PATH: "/usr/bin:/bin", LC_ALL: "C", TZ: "UTC", LD_LIBRARY_PATH: libraries };
    const probe = { file: join(binFolder, "postgres"), args: ["--version"], cwd: "/", env, account };
    const found = Number(/\(PostgreSQL\) (\d+)/.exec(await runChild(probe).catch(() => ""))?.[1]);
    if (major === undefined ? found >= OLDEST_MAJOR : found === major) return { binFolder, major: found, env, account };
  }
  return undefined;
}

/** Finds Postgres, or fetches it. Existing data can be opened only by the major version that wrote it. */
export async function ensurePostgres(major?: number, options: InstallOptions = {}): Promise<PostgresProgram> {
  const present = await findPostgres(major);
  if (present) return present;
  const name = major === undefined ? "postgresql" : `postgresql-${major}`;
  const installers = [
    fromCondaForge([major === undefined ? `postgresql>=${OLDEST_MAJOR}` : `postgresql=${major}`]),
    fromApt({ names: [name], withDependencies: true }),
  ];
  let cause = "";
  await install(join(cacheFor(await postgresAccount()), name), installers, options).catch((error: unknown) => {
    options.signal?.throwIfAborted();
    cause = messageOf(error);
  });
  const fetched = await findPostgres(major);
  if (fetched) return fetched;
  throw new SetupError(
    major === undefined
      ? `Postgres ${OLDEST_MAJOR} or later is not installed. ${cause}\nInstall it, or set DATABASE_URL to a server of your own:\n  ${installCommand("postgres")}`
      : `The data folder was written by Postgres ${major}, which is not installed, and no other major version can open it. ${cause}\nPut Postgres ${major} on PATH, or start afresh with another --data-dir.`,
  );
}

function* candidates(account: Account | undefined): Generator<{ binFolder: string; libraries: string | undefined }> {
  const bins = (parent: string, pattern?: RegExp): string[] =>
    subfolders(parent, pattern).map((one) => join(one, "bin"));
  // initdb looks for postgres beside its own real file, so the two are taken from one folder.
  const complete = (folders: readonly string[]): string[] =>
    findAllExecutables("initdb", folders)
      .map((file) => dirname(file))
      .filter((folder) => findExecutable("postgres", [folder]));

  const system = [
    ...pathFolders(),
    ...bins("/usr/lib/postgresql"),
    ...bins("/usr", /^pgsql-/),
    ...HOMEBREW_PREFIXES.flatMap((prefix) => bins(join(prefix, "opt"), /^postgresql/)),
  ];
  for (const binFolder of complete(system)) yield { binFolder, libraries: process.env.LD_LIBRARY_PATH };

  for (const root of subfolders(cacheFor(account), /^postgresql/).filter(isInstalled)) {
    for (const binFolder of complete([join(root, "bin"), ...bins(join(root, "usr/lib/postgresql"))])) {
      yield { binFolder, libraries: unpackedLibraries(root) };
    }
  }
}
