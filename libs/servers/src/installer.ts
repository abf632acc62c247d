import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf } from "@driftline/model";
import { runChild } from "./child.ts";
import { withLock } from "./folder-lock.ts";
import { SetupError } from "./setup-error.ts";

/** One way to put programs in a folder without root. */
export interface Installer {
  readonly origin: string;
  install(folder: string, signal?: AbortSignal): Promise<void>;
}

export interface InstallOptions {
  readonly signal?: AbortSignal;
  readonly onProgress?: (message: string) => void;
}

const COMPLETE = ".complete";

export function isInstalled(folder: string): boolean {
  return existsSync(join(folder, COMPLETE));
}

/** Fills `folder` by the first installer that succeeds. Safe when interrupted, and when run by several processes. */
export async function install(
  folder: string,
  installers: readonly (Installer | undefined)[],
  { signal, onProgress }: InstallOptions = {},
): Promise<void> {
  if (isInstalled(folder)) return;
  const usable = installers.filter((installer) => installer !== undefined);
  if (usable.length === 0) throw new SetupError("No package manager here can fetch it.");
  await runInstaller("mkdir", ["-p", dirname(folder)], { signal });

  async function installAlone(): Promise<void> {
    if (isInstalled(folder)) return;
    const failures: string[] = [];
    for (const installer of usable) {
      onProgress?.(`Fetching ${basename(folder)} from ${installer.origin} into ${folder}`);
      await rm(folder, { recursive: true, force: true });
      try {
        await installer.install(folder, signal);
        return await writeFile(join(folder, COMPLETE), "");
      } catch (error) {
        signal?.throwIfAborted();
        failures.push(`Fetching it from ${installer.origin} failed: ${messageOf(error)}`);
      }
    }
    throw new SetupError(failures.join("\n"));
  }
  await withLock(join(dirname(folder), `.lock-${basename(folder)}`), installAlone, signal);
}

/** Runs a step of an installation. Its files are readable by all, since Postgres may run under another account. */
export function runInstaller(
  file: string,
  args: readonly string[],
  { cwd, signal }: { readonly cwd?: string; readonly signal?: AbortSignal },
): Promise<string> {
  const shell = { file: "/bin/sh", args: ["-c", 'umask 022 && exec "$@"', "sh", file, ...args], cwd };
  return runChild(shell, signal).catch((error: unknown) => {
    throw error instanceof SetupError ? new SetupError(error.message.replace(shell.file, basename(file))) : error;
  });
}
