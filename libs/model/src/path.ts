import { getOwn, isJsonArray, isJsonObject, type Json } from "./json.ts";

/** A place in a JSON value: keys and list positions, outermost first. */
export type Path = readonly (string | number)[];

/** The path as an RFC 6901 pointer. */
export function toPointer(path: Path): string {
  let pointer = "";
  for (const step of path) pointer += `/${typeof step === "number" ? step : escapeStep(step)}`;
  return pointer;
}

/** Looking costs a fraction of replacing, and few keys have either character. */
function escapeStep(key: string): string {
  return key.includes("/") || key.includes("~") ? key.replaceAll("~", "~0").replaceAll("/", "~1") : key;
}

/** The steps of an RFC 6901 pointer, or `undefined` if it is malformed. List positions stay text. */
export function parsePointer(pointer: string): string[] | undefined {
  if (pointer === "") return [];
  if (!pointer.startsWith("/") || /~(?![01])/.test(pointer)) return undefined;
  return pointer
    .slice(1)
    .split("/")
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const step of path) {
    if (isJsonArray(value)) value = /^\d+$/.test(String(step)) ? value[Number(step)] : undefined;
    else if (isJsonObject(value)) value = getOwn(value, String(step));
    else return undefined;
  }
  return value;
}

/** The value at the path, if it is text. */
export function textAt(root: Json | undefined, path: Path): string | undefined {
  const value = valueAt(root, path);
  return typeof value === "string" ? value : undefined;
}

/** The items at the path; none if it is not a list. */
export function itemsAt(root: Json | undefined, path: Path): readonly Json[] {
  const value = valueAt(root, path);
  return isJsonArray(value) ? value : [];
}
