import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { itemsAt, valueAt } from "@driftline/model";

const FILE = "clusters.json";
const VERSION = 1;

// The clusters that this collector had, so that one which leaves the configuration while it is down is retired too.

export async function readRoster(folder: string): Promise<string[]> {
  try {
    const roster = JSON.parse(await readFile(join(folder, FILE), "utf8"));
    return valueAt(roster, ["version"]) === VERSION ? itemsAt(roster, ["clusters"]).map(String) : [];
  } catch {
    return [];
  }
}

export async function writeRoster(folder: string, clusters: readonly string[]): Promise<void> {
  const draft = join(folder, `${FILE}.${process.pid}`);
  await mkdir(folder, { recursive: true });
  await writeFile(draft, `${JSON.stringify({ version: VERSION, clusters })}\n`);
  await rename(draft, join(folder, FILE));
}
