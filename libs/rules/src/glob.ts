import { memoize } from "@driftline/model";
import { RE2JS } from "re2js";
import { matchesRegex } from "./regex.ts";

const HAS_WILDCARD = /[*?[{\\]/;
const NEEDS_REGEX = /[?[{\\]/;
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

/** Most globs have no wildcard but `*`, and need no regular expression: the leftmost match of each part will do. */
function starMatcher(pattern: string): (text: string) => boolean {
  const [first = "", ...parts] = pattern.split("*");
  const last = parts.pop() ?? "";
  return (text) => {
    if (!text.startsWith(first)) return false;
    let from = first.length;
    for (const part of parts) {
      const at = text.indexOf(part, from);
      if (at < 0) return false;
      from = at + part.length;
    }
    return text.length - last.length >= from && text.endsWith(last);
  };
}

const matcherOf = memoize((pattern): ((text: string) => boolean) => {
  if (isLiteralGlob(pattern)) return (text) => text === pattern;
  if (!NEEDS_REGEX.test(pattern)) return starMatcher(pattern);
  const regex = `(?s)^${translate(pattern)}$`;
  return (text) => matchesRegex(regex, text);
});

export function isLiteralGlob(pattern: string): boolean {
  return !HAS_WILDCARD.test(pattern);
}

/** Argo CD's globs: `*`, `?`, `[a-c]`, `[!a]` and `{a,b}`. A `*` crosses every separator. */
export function matchesGlob(pattern: string, text: string): boolean {
  return pattern === "*" || matcherOf(pattern)(text);
}

/** An absent or empty list matches all. */
export function matchesAnyGlob(patterns: readonly string[] | undefined, text: string): boolean {
  return !patterns?.length || patterns.some((pattern) => matchesGlob(pattern, text));
}
