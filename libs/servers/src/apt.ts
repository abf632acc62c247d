import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Installer, runInstaller } from "./installer.ts";
import { findExecutable } from "./search-path.ts";

export interface AptRequest {
  readonly name: string;
  /** Also unpack what it depends on and the system lacks. */
  readonly withDependencies?: boolean;
  /** A sources.list to use in place of the system's. */
  readonly sourceList?: string;
}

/** Unpacks a package into a folder: no root, no maintainer scripts, no service started. Undefined without apt. */
export function fromApt(request: AptRequest): Installer | undefined {
  const [apt, dpkg] = [findExecutable("apt-get"), findExecutable("dpkg")];
  if (apt === undefined || dpkg === undefined) return undefined;
  return {
    origin: "the system's apt sources",
    async install(folder, signal) {
      const scratch = `${folder}.download`;
      const [archives, lists] = [join(scratch, "archives"), join(scratch, "lists")];
      const aptGet = (settings: readonly string[], ...args: string[]): Promise<string> => {
        const options = [
          "Debug::NoLocking=1",
          `Dir::Cache=${scratch}`,
          `Dir::Cache::Archives=${archives}`,
          ...settings,
        ];
        const flags = ["--quiet", "--yes", ...options.flatMap((option) => ["-o", option])];
        return runInstaller(apt, [...flags, ...args], { cwd: archives, signal });
      };
      const verb = request.withDependencies
        ? ["install", "--download-only", "--reinstall", "--no-install-recommends"]
        : ["download"];
      const downloadWithOwnLists = async (): Promise<void> => {
        const sources = request.sourceList
          ? [`Dir::Etc::SourceList=${request.sourceList}`, "Dir::Etc::SourceParts=-"]
          : [];
        const settings = [`Dir::State::Lists=${lists}`, ...sources];
        // One broken source fails the update though the others were read, so the download has the last word.
        const updateFailure = await aptGet(settings, "update").then(
          () => undefined,
          (error: unknown) => error,
        );
        await aptGet(settings, ...verb, request.name).catch((error: unknown) => Promise.reject(updateFailure ?? error));
      };

      await rm(scratch, { recursive: true, force: true });
      try {
        for (const parent of [archives, lists]) await mkdir(join(parent, "partial"), { recursive: true });
        // The system's lists may be empty or stale, and only root may refresh those.
        if (request.sourceList) await downloadWithOwnLists();
        else await aptGet([], ...verb, request.name).catch(downloadWithOwnLists);
        for (const file of await readdir(archives)) {
          if (file.endsWith(".deb")) await runInstaller(dpkg, ["--extract", join(archives, file), folder], { signal });
        }
      } finally {
        await rm(scratch, { recursive: true, force: true });
      }
    },
  };
}
