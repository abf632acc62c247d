/** A JSON value. An integer that a double cannot hold is a `bigint`; every other number is a `number`. */
export type Json = null | boolean | number | bigint | string | JsonArray | JsonObject;
export type JsonArray = readonly Json[];
export type JsonObject = { readonly [key: string]: Json | undefined };

export function isJsonArray(value: Json | undefined): value is JsonArray {
  return Array.isArray(value);
}

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a key that users choose, where `constructor` and `__proto__` are ordinary names. */
export function getOwn<T>(record: { readonly [key: string]: T } | null | undefined, key: string): T | undefined {
  // Most keys that are asked for are absent, which one lookup tells.
  const value = record?.[key];
  return record && value !== undefined && Object.hasOwn(record, key) ? value : undefined;
}

/** Writes a key that users choose; assigning to `__proto__` would set the prototype instead. */
export function setOwn<T>(record: { [key: string]: T }, key: string, value: T): void {
  if (key === "__proto__") {
    Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    record[key] = value;
  }
}

/** Deep equality of plain data, whatever the order of keys. A key that holds `undefined` is an absent one. */
export function jsonEqual(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (typeof left !== "object" || typeof right !== "object" || left === null || right === null) return false;
  if (Array.isArray(left)) return Array.isArray(right) && itemsEqual(left, right);
  return !Array.isArray(right) && membersEqual(left as JsonObject, right as JsonObject);
}

function itemsEqual(left: readonly unknown[], right: readonly unknown[]): boolean {
  if (left.length !== right.length) return false;
  for (let at = 0; at < left.length; at++) if (!jsonEqual(left[at], right[at])) return false;
  return true;
}

function membersEqual(left: JsonObject, right: JsonObject): boolean {
  let unmatched = 0;
  for (const key in left) {
    const value = left[key];
    if (value === undefined) continue;
    if (!Object.hasOwn(right, key) || !jsonEqual(value, right[key])) return false;
    unmatched++;
  }
  for (const key in right) if (right[key] !== undefined) unmatched--;
  return unmatched === 0;
}
