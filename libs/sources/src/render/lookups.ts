import { type DesiredObject, isJsonArray, isJsonObject, type Json, type Path } from "@driftline/model";
import type { Bundle } from "../files/bundle.ts";
import { withVolatile } from "./volatile.ts";

/**
 * Helm's `lookup` reads the cluster during `helm install`, and finds nothing in `helm template`. To tell which values
 * that may affect, this follows its result through variables, conditions and named templates, to the YAML keys that it
 * is written under.
 */

const ACTION = /\{\{-?\s*(.*?)\s*-?\}\}/gs;
const WORD = /\$\w+|\blookup\b|"[^"\n]*"/g;
const ASSIGNMENT = /^(?:\w+\s+)?(\$\w+)(?:\s*,\s*(\$\w+))?\s*:?=/;
const DEFINITION = /^(?:define|block)\s+("[^"]*")/;
const BLOCK_START = /^(?:if|with|range|define|block)\b/;
const KEY = /^[ \t-]*["']?([\w./-]+)["']?:(?=\s|$)/gm;
const IDENTITY_KEYS = new Set(["apiVersion", "kind", "metadata", "name", "namespace", "spec"]);

/** For each template that depends on `lookup`, by its path in the chart, the keys whose values do. */
export function keysFromLookups(chart: Bundle): Map<string, ReadonlySet<string>> {
  const templates = [...chart.files]
    .filter(([path]) => /(?:^|\/)templates\//.test(path))
    .map(([path, bytes]) => [path, bytes.toString()] as const);
  const affected = new Map<string, ReadonlySet<string>>();
  if (!templates.some(([, text]) => /\blookup\s+["$.(]/.test(text))) return affected;
  const sources = new Set(["lookup"]);
  for (let known = 0; known < sources.size; ) {
    known = sources.size;
    for (const [path, text] of templates) affected.set(path, trace(text, sources));
  }
  return affected;
}

/** Adds to `sources` the quoted name of each named template that depends on one of them. */
function trace(template: string, sources: Set<string>): Set<string> {
  const keys = new Set<string>();
  const variables = new Set<string>();
  const blocks: { tainted: boolean; readonly defines: string | undefined }[] = [];
  let latestKey: string | undefined;
  let end = 0;
  for (const { 0: whole, 1: action = "", index } of template.matchAll(ACTION)) {
    const underCondition = blocks.some((block) => block.tainted);
    for (const [, key = ""] of template.slice(end, index).matchAll(KEY)) {
      latestKey = key;
      if (underCondition) keys.add(key);
    }
    end = index + whole.length;
    if (action.startsWith("/*")) continue;

    const defines = DEFINITION.exec(action)?.[1];
    if (defines) variables.clear();
    const tainted = !defines && (action.match(WORD) ?? []).some((word) => sources.has(word) || variables.has(word));
    const assigned = ASSIGNMENT.exec(action)?.slice(1) ?? [];
    for (const variable of assigned) if (variable && (tainted || underCondition)) variables.add(variable);
    if (tainted && blocks[0]?.defines) sources.add(blocks[0].defines);

    const innermost = blocks.at(-1);
    if (BLOCK_START.test(action)) blocks.push({ tainted, defines });
    else if (/^else\b/.test(action) && innermost) innermost.tainted ||= tainted;
    else if (action === "end") blocks.pop();
    else if (tainted && assigned.length === 0 && latestKey) keys.add(latestKey);
  }
  return keys;
}

export function withKeysVolatile(desired: DesiredObject, keys: ReadonlySet<string> | undefined): DesiredObject {
  return keys?.size ? withVolatile(desired, pathsTo(desired.object, keys, [])) : desired;
}

function* pathsTo(value: Json | undefined, keys: ReadonlySet<string>, path: Path): Generator<Path> {
  if (isJsonArray(value)) {
    for (const [at, item] of value.entries()) yield* pathsTo(item, keys, [...path, at]);
  } else if (isJsonObject(value)) {
    for (const [key, item] of Object.entries(value)) {
      if (keys.has(key) && !(path.length < 2 && path[0] !== "data" && IDENTITY_KEYS.has(key))) yield [...path, key];
      else yield* pathsTo(item, keys, [...path, key]);
    }
  }
}
