import { createReadStream, statSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { decodeText, MAX_MANIFEST_BYTES, parseManifests, parseYamlDocuments } from "@driftline/manifest";
import type { KubeObject } from "@driftline/model";
import { readManifestPath } from "@driftline/sources";
import { dim } from "../terminal/line.ts";
import { tell, warn } from "../terminal/output.ts";

export const STDIN = "-";

/** The objects in these files, folders, kustomizations and charts. A chart is rendered as `release`. */
export async function readObjects(
  paths: readonly string[],
  release: { readonly name: string; readonly namespace?: string },
): Promise<KubeObject[]> {
  const parts: KubeObject[][] = [];
  for (const path of paths) {
    parts.push(
      path === STDIN ? parseManifests(await readText(path), "stdin") : await readManifestPath(path, warn, release),
    );
  }
  return parts.flat();
}

/** An empty List says that there are no objects. An empty file says only that the export failed. */
export async function readDumps(paths: readonly string[]): Promise<KubeObject[]> {
  const parts: KubeObject[][] = [];
  for (const path of paths) {
    if (path !== STDIN && statSync(path, { throwIfNoEntry: false })?.isDirectory() !== false) {
      parts.push(await readManifestPath(path, warn));
      continue;
    }
    const [text, name] = [await readText(path), describePaths([path])];
    const objects = parseManifests(text, name);
    if (objects.length === 0 && parseYamlDocuments(text, name).length === 0)
      throw new Error(`${name}: the dump is empty`);
    parts.push(objects);
  }
  return parts.flat();
}

async function readText(path: string): Promise<string> {
  if (path === STDIN && process.stdin.isTTY) tell([dim("Reading from stdin; Ctrl-D ends it.")]);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of path === STDIN ? process.stdin : createReadStream(path)) {
    size += chunk.length;
    if (size > MAX_MANIFEST_BYTES) {
      throw new Error(`${describePaths([path])}: it is over the limit of ${MAX_MANIFEST_BYTES / 2 ** 20} MiB`);
    }
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}

export function describePaths(paths: readonly string[]): string {
  return paths.map((path) => (path === STDIN ? "stdin" : path)).join(", ");
}

/** `shop` for `./shop/`, `shop.yaml` and `shop/kustomization.yaml`. */
export function nameAfter(path: string): string {
  if (path === STDIN) return "stdin";
  if (/^\/(dev|proc)\//.test(path)) return "manifests";
  const absolute = resolve(path);
  const name = basename(absolute, /^\.(ya?ml|json)$/.test(extname(absolute)) ? extname(absolute) : "");
  return (name === "kustomization" ? basename(dirname(absolute)) : name) || "manifests";
}
