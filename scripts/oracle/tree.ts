/** Plain operations on JSON, written apart from libs/diff so that the oracle shares no reasoning with what it tests. */
import { isJsonArray, isJsonObject, type Json, type Path, valueAt } from "@driftline/model";

/** A copy with the value at the path set, or removed if `value` is `undefined`. The path's parent must exist. */
export function withValue(root: Json | undefined, path: Path, value: Json | undefined): Json | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  const child = withValue(valueAt(root, [step]), rest, value);
  if (isJsonArray(root)) return root.toSpliced(Number(step), 1, ...(child === undefined ? [] : [child]));
  if (!isJsonObject(root)) return root;
  const { [step]: _replaced, ...others } = root;
  return child === undefined ? others : { ...root, [step]: child };
}

/** The path of every value, outermost first. */
export function pathsIn(value: Json | undefined, path: Path = []): Path[] {
  const children = isJsonArray(value) ? [...value.entries()] : isJsonObject(value) ? Object.entries(value) : [];
  return [path, ...children.flatMap(([step, child]) => pathsIn(child, [...path, step]))];
}

export function isScalar(value: Json | undefined): boolean {
  return value !== undefined && typeof value !== "object";
}

export function sharedSteps(left: Path, right: Path): number {
  const first = left.findIndex((step, at) => String(step) !== String(right[at]));
  return first < 0 ? left.length : first;
}

export function isWithin(path: Path, outer: Path): boolean {
  return sharedSteps(outer, path) === outer.length;
}
