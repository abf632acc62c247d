/** Reads the `fieldsV1` of managedFields: a tree whose keys are `f:name`, `k:{keys}`, `v:value` and `.`. */
import {
  fieldStep,
  getOwn,
  isJsonObject,
  type Json,
  type JsonObject,
  type KubeObject,
  type ManagedFieldsEntry,
  stringifyJson,
  tryParseJson,
} from "@driftline/model";

export function managedFieldsOf({ metadata }: KubeObject): readonly ManagedFieldsEntry[] {
  const entries = metadata.managedFields;
  return Array.isArray(entries) ? entries.filter((entry) => isJsonObject(entry?.fieldsV1)) : [];
}

export function isLeaf(fields: JsonObject): boolean {
  for (const _ in fields) return false;
  return true;
}

export function fieldIn(fields: JsonObject, name: string): JsonObject | undefined {
  const child = getOwn(fields, fieldStep(name));
  return isJsonObject(child) ? child : undefined;
}

/** Finds a list's items in its field set. The set itself names the keys, so this needs no schema. */
export class ItemIndex {
  readonly #byValue = new Map<string, JsonObject>();
  readonly #byKeys = new Map<string, { readonly names: string[]; readonly items: Map<string, JsonObject> }>();

  constructor(fields: JsonObject) {
    for (const [step, child] of Object.entries(fields)) {
      const value = parseStep(step);
      if (value === undefined || !isJsonObject(child)) continue;
      if (step.startsWith("v:")) this.#byValue.set(stringifyJson(value), child);
      else if (isJsonObject(value)) this.#addKeyed(value, child);
    }
  }

  find(item: Json): JsonObject | undefined {
    if (isJsonObject(item)) {
      for (const { names, items } of this.#byKeys.values()) {
        const found = items.get(keyOf(item, names));
        if (found !== undefined) return found;
      }
    }
    return this.#byValue.size > 0 ? this.#byValue.get(stringifyJson(item)) : undefined;
  }

  #addKeyed(keys: JsonObject, child: JsonObject): void {
    const names = Object.keys(keys);
    const group = this.#byKeys.get(names.join()) ?? { names, items: new Map<string, JsonObject>() };
    this.#byKeys.set(names.join(), group);
    group.items.set(keyOf(keys, names), child);
  }
}

/** The server names an item by a key's zero value even where it leaves that value out of the item. */
function keyOf(item: JsonObject, names: readonly string[]): string {
  return stringifyJson(names.map((name) => getOwn(item, name) || null));
}

function parseStep(step: string): Json | undefined {
  return step.startsWith("k:") || step.startsWith("v:") ? tryParseJson(step.slice(2)) : undefined;
}
