import { basename, dirname, extname, resolve } from "node:path";
import { decodeText, MAX_MANIFEST_BYTES, parseManifests } from "@driftline/manifest";
import type { KubeObject } from "@driftline/model";
import { readManifestPath } from "@driftline/sources";
import { dim } from "../terminal/line.ts";
import { tell } from "../terminal/output.ts";

export const STDIN = "-";

/** The objects in these files, folders and kustomizations. */
export async function readObjects(paths: readonly string[]): Promise<KubeObject[]> {
  const parts: KubeObject[][] = [];
  for (const path of paths) parts.push(path === STDIN ? await readStdin() : await readManifestPath(path));
  return parts.flat();
}

async function readStdin(): Promise<KubeObject[]> {
  if (process.stdin.isTTY) tell([dim("Reading manifests from stdin; Ctrl-D ends them.")]);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_MANIFEST_BYTES)
      throw new Error(`stdin: it is over the limit of ${MAX_MANIFEST_BYTES / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  return parseManifests(decodeText(Buffer.concat(chunks)), "stdin");
}

export function describePaths(paths: readonly string[]): string {
  return paths.map((path) => (path === STDIN ? "stdin" : path)).join(", ");
}

/** `shop` for `./shop/`, `shop.yaml` and `shop/kustomization.yaml`. */
export function nameAfter(path: string): string {
  if (path === STDIN) return "stdin";
  const absolute = resolve(path);
  const name = basename(absolute, /^\.(ya?ml|json)$/.test(extname(absolute)) ? extname(absolute) : "");
  return (name === "kustomization" ? basename(dirname(absolute)) : name) || "manifests";
}
