import { RE2JS } from "re2js";
import { memoize } from "./memoize.ts";
import { matchesRegex } from "./regex.ts";

const HAS_WILDCARD = /[*?[{\\]/;
const TOKEN = /\\.|\[[^[\]]+\]|\{[^{}]*\}|./gsu;

function translate(glob: string): string {
  return glob.replace(TOKEN, (token) => {
    if (token === "*") return ".*";
    if (token === "?") return ".";
    if (token.length === 1) return RE2JS.quote(token);
    if (token.startsWith("[")) return token.replace(/^\[!/, "[^");
    if (token.startsWith("{")) return `(?:${token.slice(1, -1).split(",").map(translate).join("|")})`;
    return RE2JS.quote(token.replace(/^\\/, ""));
  });
}

const toRegex = memoize((glob) => `(?s)^${translate(glob)}$`);

/** Argo CD's globs: `*`, `?`, `[a-c]`, `[!a]` and `{a,b}`. A `*` crosses every separator. */
export function matchesGlob(pattern: string, text: string): boolean {
  if (pattern === "*") return true;
  return HAS_WILDCARD.test(pattern) ? matchesRegex(toRegex(pattern), text) : pattern === text;
}

/** An absent or empty list matches all. */
export function matchesAnyGlob(patterns: readonly string[] | undefined, text: string): boolean {
  return !patterns?.length || patterns.some((pattern) => matchesGlob(pattern, text));
}
