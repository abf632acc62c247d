import { getOwn, isJsonArray, isJsonObject, type Json, type JsonObject, setOwn } from "@driftline/model";
import { LIMIT_REASONS, MAX_ALIAS_BYTES, MAX_DEPTH } from "./limits.ts";
import { MERGE_KEY_PREFIX } from "./yaml-schema.ts";

/** What a value costs beside its text. Without aliases, no file has more values than characters. */
const BYTES_PER_VALUE = 8;

/** How js-yaml spells a key that is itself a map, as in `{{ name }}`. */
const MAP_AS_KEY = "[object Object]";

export class ExpansionError extends Error {}

/** Turns the graphs that js-yaml reads from one file into trees: copies aliases, applies merges, and keeps the limits. */
export class Expander {
  #budget: number;

  constructor(private readonly text: string) {
    this.#budget = text.length * BYTES_PER_VALUE + MAX_ALIAS_BYTES;
  }

  expand(value: Json, depth = 0): Json {
    this.#spend(typeof value === "string" ? value.length : 0);
    if (depth > MAX_DEPTH) throw new ExpansionError(LIMIT_REASONS.depth);
    if (isJsonArray(value)) return value.map((item) => this.expand(item, depth + 1));
    if (isJsonObject(value)) return this.#expandMap(value, depth + 1);
    if (Number.isNaN(value))
      throw new ExpansionError("Kubernetes accepts neither .inf nor .nan; quote it if it is text");
    return typeof value === "string" && value.startsWith(MERGE_KEY_PREFIX) ? "<<" : value;
  }

  #expandMap(map: JsonObject, depth: number): JsonObject {
    const copy: Record<string, Json> = {};
    for (const key of Object.keys(map)) {
      if (key === MAP_AS_KEY && !this.text.includes(MAP_AS_KEY)) {
        throw new ExpansionError("a key is itself a map; is this a template whose {{ }} was not rendered?");
      }
      const value = this.expand(getOwn(map, key) ?? null, depth);
      if (key.startsWith(MERGE_KEY_PREFIX)) {
        mergeInto(copy, value);
      } else {
        this.#spend(key.length);
        setOwn(copy, key, value);
      }
    }
    return copy;
  }

  #spend(characters: number): void {
    this.#budget -= BYTES_PER_VALUE + characters;
    if (this.#budget < 0) throw new ExpansionError(LIMIT_REASONS.aliases);
  }
}

function mergeInto(target: Record<string, Json>, merged: Json): void {
  for (const map of isJsonArray(merged) ? merged.toReversed() : [merged]) {
    if (!isJsonObject(map)) throw new ExpansionError("<< takes a map or a list of maps");
    for (const [key, value] of Object.entries(map)) setOwn(target, key, value ?? null);
  }
}
