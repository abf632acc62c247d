import { accessSync, constants, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

export const HOMEBREW_PREFIXES = ["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew"];

/** Relative entries are left out: what is run must not depend on the current folder. */
export function pathFolders(): string[] {
  return (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
}

export function findExecutable(name: string, folders: readonly string[] = pathFolders()): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

/** The real files behind every `name` in these folders, each once. */
export function findAllExecutables(name: string, folders: readonly string[]): string[] {
  const found = folders.map((folder) => join(folder, name)).filter(isExecutable);
  return [...new Set(found.map((file) => realpathSync(file)))];
}

/** The entries of `parent` whose names match, highest version first. */
export function subfolders(parent: string, pattern = /./): string[] {
  try {
    return readdirSync(parent)
      .filter((name) => pattern.test(name))
      .sort((a, b) => versionIn(b) - versionIn(a))
      .map((name) => join(parent, name));
  } catch {
    return [];
  }
}

/** Where programs that Driftline fetched are kept. */
export function cacheFolder(): string {
  const configured = process.env.XDG_CACHE_HOME;
  return join(configured && isAbsolute(configured) ? configured : join(homedir(), ".cache"), "driftline");
}

function versionIn(name: string): number {
  return Number(/\d+/.exec(name)?.[0] ?? 0);
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
