import { mkdir, readdir, rm } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { type Installer, runInstaller } from "./installer.ts";
import { findExecutable, subfolders } from "./search-path.ts";
import { SetupError } from "./setup-error.ts";

export interface AptRequest {
  readonly names: readonly string[];
  /** Also unpack what they depend on and the system lacks. */
  readonly withDependencies?: boolean;
  /** A sources.list to use in place of the system's. */
  readonly sourceList?: string;
}

/** Unpacks packages into a folder: no root, no maintainer scripts, no service started. Undefined without apt. */
export function fromApt(request: AptRequest): Installer | undefined {
  const [apt, dpkg] = [findExecutable("apt-get"), findExecutable("dpkg")];
  if (apt === undefined || dpkg === undefined) return undefined;
  return {
    origin: "the system's apt sources",
    async install(folder, signal) {
      const scratch = `${folder}.download`;
      await rm(scratch, { recursive: true, force: true });
      try {
        for (const archive of await download(apt, request, scratch, signal)) {
          await runInstaller(dpkg, ["--extract", archive, folder], { signal });
        }
      } finally {
        await rm(scratch, { recursive: true, force: true });
      }
    },
  };
}

async function download(apt: string, request: AptRequest, scratch: string, signal?: AbortSignal): Promise<string[]> {
  const [archives, lists] = [join(scratch, "archives"), join(scratch, "lists")];
  for (const parent of [archives, lists]) await mkdir(join(parent, "partial"), { recursive: true });

  function aptGet(settings: readonly string[], args: readonly string[]): Promise<string> {
    const options = ["Debug::NoLocking=1", `Dir::Cache=${scratch}`, `Dir::Cache::Archives=${archives}`, ...settings];
    const flags = ["--quiet", "--yes", ...options.flatMap((option) => ["-o", option])];
    return runInstaller(apt, [...flags, ...args], { cwd: archives, signal });
  }

  async function fetchArchives(settings: readonly string[]): Promise<string[]> {
    const verb = request.withDependencies
      ? ["install", "--download-only", "--reinstall", "--no-install-recommends"]
      : ["download"];
    await aptGet(settings, [...verb, ...request.names]);
    const files = (await readdir(archives)).filter((file) => file.endsWith(".deb"));
    if (files.length === 0) throw new SetupError(`apt has no ${request.names.join(", ")} to download.`);
    return files.map((file) => join(archives, file));
  }

  async function fetchWithOwnLists(): Promise<string[]> {
    const sources = request.sourceList ? [`Dir::Etc::SourceList=${request.sourceList}`, "Dir::Etc::SourceParts=-"] : [];
    const settings = [`Dir::State::Lists=${lists}`, ...sources];
    // One broken source fails the update though the others were read, so the download has the last word.
    const updateFailure = await aptGet(settings, ["update"]).then(
      () => undefined,
      (error: unknown) => error,
    );
    return fetchArchives(settings).catch((error: unknown) => Promise.reject(updateFailure ?? error));
  }

  // The system's lists may be empty or stale, and only root may refresh those.
  return request.sourceList ? fetchWithOwnLists() : fetchArchives([]).catch(fetchWithOwnLists);
}

/** The folders of shared libraries in an unpacked tree, as LD_LIBRARY_PATH takes them. */
export function unpackedLibraries(root: string): string | undefined {
  return ["usr/lib", "lib"].flatMap((parent) => subfolders(join(root, parent), /-linux-/)).join(delimiter) || undefined;
}
