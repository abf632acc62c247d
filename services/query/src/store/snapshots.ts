import { constants, deflateRawSync, inflateRawSync } from "node:zlib";
import { type KubeObject, parseJson, type Snapshot } from "@driftline/model";
import { type Database, isAnyOf } from "./database.ts";

export interface PackedSnapshot {
  readonly hash: string;
  readonly size: number;
  /** Raw DEFLATE, in base64. */
  readonly deflated: string;
}

export function packSnapshot({ hash, json }: Snapshot): PackedSnapshot {
  const bytes = Buffer.from(json);
  // Most objects are a few kilobytes, for which setting up zlib's default tables costs more than compressing.
  const tables = bytes.length < 8192 ? { windowBits: 13, memLevel: 5, chunkSize: 2048 } : {};
  const deflated = deflateRawSync(bytes, { level: constants.Z_BEST_SPEED, ...tables });
  return { hash, size: bytes.length, deflated: deflated.toString("base64") };
}

/** The objects with these hashes, less any whose JSON is over the size. */
export async function loadSnapshots(
  db: Database,
  hashes: readonly string[],
  maxSize?: number,
): Promise<Map<string, KubeObject>> {
  const objects = new Map<string, KubeObject>();
  if (hashes.length === 0) return objects;
  let select = db
    .selectFrom("snapshots")
    .selectAll()
    .where(isAnyOf("hash", [...new Set(hashes)]));
  if (maxSize !== undefined) select = select.where("size", "<=", maxSize);
  for (const { hash, size, deflated } of await select.execute()) {
    const json = inflateRawSync(deflated, { chunkSize: size + constants.Z_MIN_CHUNK }).toString();
    objects.set(hash, parseJson(json) as KubeObject);
  }
  return objects;
}
