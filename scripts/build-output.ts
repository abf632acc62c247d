import { mkdir, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";

export interface BuiltFile {
  readonly name: string;
  readonly contents: Uint8Array | string;
}

interface PublishOptions {
  /** The file that leads to all the others. */
  readonly entry: string;
  readonly clean: boolean | undefined;
  /** A subfolder that is another build's. */
  readonly spare?: string;
}

const KEEP_OLD_FILES_MS = 24 * 60 * 60 * 1000;

/**
 * Replaces a build while it may be running. Each file appears whole, and the entry last. Files of recent builds
 * stay, since a running process loads its chunks when it first needs them.
 */
export async function publish(folder: string, files: readonly BuiltFile[], options: PublishOptions): Promise<void> {
  const entryLast = files.toSorted((a, b) => Number(a.name === options.entry) - Number(b.name === options.entry));
  for (const { name, contents } of entryLast) {
    const path = join(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.partial`, contents);
    await rename(`${path}.partial`, path);
  }

  const current = new Set(files.map((file) => file.name));
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const name = relative(folder, path);
    if (!entry.isFile() || current.has(name) || name.split(sep)[0] === options.spare) continue;
    if (options.clean || Date.now() - (await stat(path)).mtimeMs > KEEP_OLD_FILES_MS) await rm(path);
  }
}
