import {
  type GroupKind,
  getOwn,
  isJsonObject,
  type Json,
  type KubeObject,
  memoize,
  type Path,
  parsePointer,
} from "@driftline/model";
import { firstGroup, isLiteralGlob, matchesAnyGlob, matchesGlob } from "@driftline/rules";
import type { Selector, Value } from "./schema.ts";

const NOTHING: readonly Json[] = [];
const stepsOf = memoize((path): readonly string[] => parsePointer(path) ?? []);

/** Whether the selector can be about any object of the kind. */
export function selectsKind(selector: Selector | undefined, { group, kind }: GroupKind): boolean {
  return matchesAnyGlob(selector?.kind, kind) && matchesAnyGlob(selector?.group, group || "core");
}

/** For an object of a kind that the selector is about. */
export function selects(selector: Selector | undefined, object: KubeObject): boolean {
  if (selector === undefined) return true;
  const { name, namespace = "", labels, annotations } = object.metadata;
  return (
    meets(selector.labels, labels, childrenOf) &&
    meets(selector.annotations, annotations, childrenOf) &&
    matchesAnyGlob(selector.name, name) &&
    matchesAnyGlob(selector.namespace, namespace) &&
    meets(selector.fields, object, valuesAt)
  );
}

function meets(conditions: Selector["labels"], within: Json | undefined, find: typeof childrenOf): boolean {
  for (const key in conditions) {
    const globs = conditions[key];
    const found = find(within, key);
    if (globs ? !found.some((value) => matchesValue(globs, value)) : found.length > 0) return false;
  }
  return true;
}

/** A list or a map is matched by `*` alone. */
export function matchesValue(globs: readonly string[], value: Json | undefined): boolean {
  if (value === undefined) return false;
  return typeof value === "object" ? globs.includes("*") : matchesAnyGlob(globs, String(value));
}

/** Whether the pointer, whose steps are globs, names the place or one around it. */
export function covers(pointer: string, place: Path): boolean {
  const globs = stepsOf(pointer);
  return globs.length <= place.length && globs.every((glob, at) => matchesGlob(glob, String(place[at])));
}

export function valuesAt(object: Json | undefined, path: string): readonly Json[] {
  let values: readonly (Json | undefined)[] = [object];
  let children = NOTHING;
  for (const glob of stepsOf(path)) {
    children = values.length === 1 ? childrenOf(values[0], glob) : values.flatMap((value) => childrenOf(value, glob));
    if (children.length === 0) break;
    values = children;
  }
  return children;
}

function childrenOf(value: Json | undefined, glob: string): readonly Json[] {
  if (typeof value !== "object" || value === null) return NOTHING;
  if (isJsonObject(value) && isLiteralGlob(glob)) {
    const child = getOwn(value, glob) ?? null;
    return child === null ? NOTHING : [child];
  }
  return Object.keys(value)
    .filter((key) => matchesGlob(glob, key))
    .map((key): Json => Reflect.get(value, key) ?? null)
    .filter((child) => child !== null);
}

/** The first of the value's sources that gives a text. */
export function readValue(value: Value | undefined, object: KubeObject): string | undefined {
  for (const source of value ?? []) {
    const text = readSource(source, object);
    if (text) return text;
  }
  return undefined;
}

function readSource(source: Value[number], object: KubeObject): string | undefined {
  if (typeof source === "string") return source;
  const { labels, annotations } = object.metadata;
  let found: Json | undefined;
  if ("label" in source) found = getOwn(labels, source.label);
  else if ("annotation" in source) found = getOwn(annotations, source.annotation);
  else if ("field" in source) found = valuesAt(object, source.field)[0];
  else return Object.keys(labels ?? {}).find((key) => matchesGlob(source.labelKey, key));
  if (typeof found !== "string") return undefined;
  return source.pattern === undefined ? found : firstGroup(source.pattern, found);
}
