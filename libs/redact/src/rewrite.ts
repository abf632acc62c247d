import { type Json, type JsonArray, type JsonObject, setOwn } from "@driftline/model";

// Most objects hold nothing secret, so these copy only what they change.

export function mapValues(record: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  let copy: Record<string, Json | undefined> | undefined;
  for (const key of Object.keys(record)) {
    const value = record[key];
    const changed = value === undefined ? value : change(value, key);
    if (changed === value) continue;
    copy ??= { ...record };
    setOwn(copy, key, changed);
  }
  return copy ?? record;
}

export function mapItems(list: JsonArray, change: (item: Json, position: number) => Json): JsonArray {
  let copy: Json[] | undefined;
  for (let position = 0; position < list.length; position++) {
    const item = list[position] ?? null;
    const changed = change(item, position);
    if (changed === item) continue;
    copy ??= [...list];
    copy[position] = changed;
  }
  return copy ?? list;
}
