import { createReadStream, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { decodeText, MAX_MANIFEST_BYTES, parseManifests } from "@driftline/manifest";
import type { KubeObject } from "@driftline/model";
import { CONFIGURED_ACCESS } from "./access.ts";
import { readConfigured } from "./configured.ts";
import { Memo } from "./engine/memo.ts";
import { Scope } from "./engine/scope.ts";
import { mebibytes } from "./limits.ts";
import { Workshop } from "./programs/workshop.ts";
import { KUSTOMIZATION_NAMES } from "./render/layout.ts";
import { SourceError } from "./source-error.ts";
import { Toolbox } from "./toolbox.ts";

/** The objects of a file, a folder, a kustomization, or a chart with its default values, as the named release. */
export async function readManifestPath(
  path: string,
  onWarning?: (message: string) => void,
  { name = "release-name", namespace = "default" }: { readonly name?: string; readonly namespace?: string } = {},
): Promise<KubeObject[]> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new SourceError(`${path} does not exist`);
  if (!stats.isDirectory() && !KUSTOMIZATION_NAMES.includes(basename(path))) {
    const objects = await readFileOrPipe(path);
    if (objects.length === 0) onWarning?.(`${path} holds no manifests.`);
    return objects;
  }
  const tools = new Toolbox(new Workshop(), () => undefined);
  try {
    const { objects, warnings = [] } = await readConfigured(
      { scope: new Scope(() => {}), memo: new Memo(), tools, access: CONFIGURED_ACCESS, capabilities: () => ({}) },
      { name, namespace, source: { kind: "path", path: resolve(path) } },
    );
    for (const warning of warnings) onWarning?.(warning);
    return objects.map((desired) => desired.object);
  } finally {
    await tools.close();
  }
}

/** A shell's `<(…)` is a pipe, whose size is not known beforehand. */
async function readFileOrPipe(path: string): Promise<KubeObject[]> {
  const bytes = await buffer(createReadStream(path, { end: MAX_MANIFEST_BYTES, highWaterMark: 1024 * 1024 }));
  if (bytes.length > MAX_MANIFEST_BYTES)
    throw new SourceError(`${path} is over the limit of ${mebibytes(MAX_MANIFEST_BYTES)}`);
  return parseManifests(decodeText(bytes), path);
}
