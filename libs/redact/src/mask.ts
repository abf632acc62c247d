import {
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
  setOwn,
  stringifyJson,
} from "@driftline/model";
import { type Digest, hideLeaves } from "./digest.ts";
import { mapItems, mapValues } from "./rewrite.ts";

const ANY = "*";

/** Hides all that lies at the steps of a pointer. A step of `*` is every key or item. */
export function hideAt(value: Json, steps: readonly string[], digest: Digest): Json {
  const [step, ...rest] = steps;
  if (step === undefined) return hideLeaves(value, digest);
  const follow = (item: Json, key: string | number): Json =>
    step === ANY || step === String(key) ? hideAt(item, rest, digest) : item;
  if (isJsonArray(value)) return mapItems(value, follow);
  return isJsonObject(value) ? mapValues(value, follow) : value;
}

/**
 * managedFields names list items by their values: `v:"a"` in a set, `k:{"name":"a"}` in a keyed list. This hides those
 * as `hideAt` hides the items, so that each still finds its owner. Positions are not recorded there, so any will do.
 */
export function hideInOwnedFields(fields: JsonObject, steps: readonly string[], digest: Digest): JsonObject {
  const [step, ...rest] = steps;
  const hidden: Record<string, Json> = {};
  for (const [name, inner = null] of Object.entries(fields)) {
    const isItem = name.startsWith("k:") || name.startsWith("v:");
    const isOnPath = step === undefined || step === ANY || (isItem ? /^\d+$/.test(step) : name === `f:${step}`);
    const renamed = isOnPath && isItem ? hideInItemName(name, rest, digest) : name;
    setOwn(hidden, renamed, isOnPath && isJsonObject(inner) ? hideInOwnedFields(inner, rest, digest) : inner);
  }
  return hidden;
}

function hideInItemName(name: string, steps: readonly string[], digest: Digest): string {
  const [prefix, text] = [name.slice(0, 2), name.slice(2)];
  try {
    return prefix + stringifyJson(hideAt(parseJson(text), steps, digest));
  } catch {
    return prefix + stringifyJson(digest(text));
  }
}
