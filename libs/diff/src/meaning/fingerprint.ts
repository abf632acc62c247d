import {
  getOwn,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  jsonEqual,
  type KubeObject,
} from "@driftline/model";
import { defaultOf, type Field, listShapeOf, type ObjectShape, objectShapeOf } from "../shape/shape.ts";
import { scalarPrint } from "./scalar.ts";

export function isEmpty(value: Json | undefined): boolean {
  if (isJsonArray(value)) return value.length === 0;
  return isJsonObject(value) ? Object.keys(value).length === 0 : value === "";
}

export function isZero(value: Json | undefined): boolean {
  return value === false || value === 0 || isEmpty(value);
}

/** Whether the server takes the value for no value at all. */
export function isVoid(value: Json | undefined, field: Field): boolean {
  if (value === undefined || value === null) return true;
  if (field.notStored && isEmpty(value)) return true;
  if (isJsonObject(value)) return field.hollow === true && isEmpty(value);
  // Base64 skips line breaks, and a lone one is a common placeholder for a CA bundle.
  const isBlankBytes = value === "\n" && field.shape.kind === "scalar" && field.shape.format === "bytes";
  return field.dropsZero === true && (isZero(value) || isBlankBytes);
}

/** The object with each deprecated field folded into the one that it mirrors. */
export function withoutAliases(object: JsonObject, { aliases }: ObjectShape): JsonObject {
  if (aliases === undefined) return object;
  return aliases.reduce<JsonObject>((folded, [old, current]) => {
    const { [old]: value, ...rest } = folded;
    return value === undefined ? folded : { ...rest, [current]: rest[current] || value };
  }, object);
}

export function sameMeaning(left: Json | undefined, right: Json | undefined, field: Field, root: KubeObject): boolean {
  return jsonEqual(left, right) || fingerprint(left, field, root) === fingerprint(right, field, root);
}

/** Text that is equal for values that differ only in spelling, in void values and in defaults. Empty for a void one. */
export function fingerprint(value: Json | undefined, field: Field, root: KubeObject): string {
  if (value === null && field.forNull !== undefined) return fingerprint(field.forNull, field, root);
  if (value === undefined || value === null || isVoid(value, field)) return "";
  if (isJsonObject(value)) return objectPrint(value, field, root);
  if (!isJsonArray(value)) return scalarPrint(value, field.shape.kind === "scalar" ? field.shape.format : undefined);
  const { item, listType } = listShapeOf(field);
  const items = value.map((element) => fingerprint(element, item, root));
  return `[${(listType === "set" ? items.sort() : items).join()}]`;
}

function objectPrint(value: JsonObject, field: Field, root: KubeObject): string {
  const shape = objectShapeOf(field);
  const self = withoutAliases(value, shape);
  const members: string[] = [];
  for (const name of Object.keys(self).sort()) {
    const child = shape.field(name);
    const print = child.neverCompared ? "" : fingerprint(getOwn(self, name), child, root);
    if (print === "") continue;
    const fallback = defaultOf(child, { self, declared: self, root });
    if (print !== fingerprint(fallback, child, root)) members.push(`${JSON.stringify(name)}:${print}`);
  }
  return members.length === 0 && field.hollow ? "" : `{${members.join()}}`;
}
