import { isJsonArray, isJsonObject, type Json, memoize, type Path, valueAt } from "@driftline/model";

const EACH = Symbol("each");
type Step = string | number | typeof EACH;

const STEP = /(?:\.([A-Za-z_]\w*)|\."([^"\\]*)"|\.?\["([^"\\]*)"\]|\.?\[(\d{1,9})\]|\.?\[\])\??/gy;

const parse = memoize((expression): readonly Step[] | undefined => {
  if (!expression.startsWith(".")) return undefined;
  const matches = [...expression.matchAll(STEP)];
  if (matches.reduce((length, [text]) => length + text.length, 0) !== expression.length) return undefined;
  return matches.map(
    ([, name, quoted, bracketed, index]) => name ?? quoted ?? bracketed ?? (index ? Number(index) : EACH),
  );
});

function children(value: Json | undefined): (string | number)[] {
  if (isJsonArray(value)) return [...value.keys()];
  return isJsonObject(value) ? Object.keys(value) : [];
}

/**
 * The paths that an expression such as `.spec.containers[].image` names, or `undefined` if it takes more of jq.
 * Most rules are this plain, and a call of jq costs a hundred times as much.
 */
export function plainPaths(expression: string, input: Json): Path[] | undefined {
  return parse(expression.trim())?.reduce<Path[]>(
    (paths, step) =>
      paths.flatMap((path) => (step === EACH ? children(valueAt(input, path)) : [step]).map((next) => [...path, next])),
    [[]],
  );
}
