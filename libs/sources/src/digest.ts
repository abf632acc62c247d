import { createHash } from "node:crypto";
import { stringifyJson } from "@driftline/model";

/** The SHA-256 of a sequence of bytes and plain data. */
export function digestOf(parts: Iterable<unknown>): string {
  const hash = createHash("sha256");
  for (const part of parts) {
    const bytes = Buffer.isBuffer(part) ? part : stringifyJson(part ?? null);
    hash.update(`${bytes.length}:`).update(bytes);
  }
  return hash.digest("hex");
}
