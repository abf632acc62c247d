import { isJsonObject, type JsonObject } from "./json.ts";
import { stringifyJson } from "./json-text.ts";
import { memoize } from "./memoize.ts";
import type { KubeObject, ManagedFieldsEntry } from "./object.ts";

/** A field's key in a field set. V8 must look each new text up before it can use it as a key, so these are kept. */
export const fieldStep = memoize((name) => `f:${name}`);

/** For each entry of an object's managedFields, its `fieldsV1` in some form, or `null` if it has none. */
export type FieldSets<Form> = readonly (Form | null)[];

/**
 * Takes each `fieldsV1` out of the object, as JSON text. They are half of an object, and the same for its next version
 * and for its like in other places, so a reader that knows one by its text need not parse it.
 */
export function splitFieldSets(object: KubeObject): {
  readonly object: KubeObject;
  readonly fieldSets?: FieldSets<string>;
} {
  const entries = object.metadata.managedFields;
  if (!Array.isArray(entries)) return { object };
  const fieldSets = entries.map((entry) => (isJsonObject(entry?.fieldsV1) ? stringifyJson(entry.fieldsV1) : null));
  const bare = entries.map((entry, at) => (fieldSets[at] === null ? entry : { ...entry, fieldsV1: undefined }));
  return { object: withEntries(object, bare), fieldSets };
}

export function joinFieldSets<Form>(
  object: KubeObject,
  fieldSets: FieldSets<Form>,
  open: (form: Form) => JsonObject,
): KubeObject {
  const entries = object.metadata.managedFields?.map((entry, at) => {
    const form = fieldSets[at] ?? null;
    return form === null ? entry : { ...entry, fieldsV1: open(form) };
  });
  return entries ? withEntries(object, entries) : object;
}

function withEntries(object: KubeObject, managedFields: readonly ManagedFieldsEntry[]): KubeObject {
  return { ...object, metadata: { ...object.metadata, managedFields } };
}
