import { memoize } from "@driftline/model";
import { RE2JS, RE2JSException } from "re2js";

const MAX_PATTERN_LENGTH = 4_096;

const compile = memoize((pattern): RE2JS | string => {
  if (pattern.length > MAX_PATTERN_LENGTH) return `it is longer than ${MAX_PATTERN_LENGTH} characters`;
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    if (error instanceof RE2JSException) return error.message;
    throw error;
  }
});

/** Why the pattern is not a regular expression in Go's syntax, if it is not. */
export function regexProblem(pattern: string): string | undefined {
  const compiled = compile(pattern);
  return typeof compiled === "string" ? compiled : undefined;
}

/** Searches in linear time. A malformed pattern matches nothing. */
export function matchesRegex(pattern: string, text: string): boolean {
  const compiled = compile(pattern);
  return typeof compiled !== "string" && compiled.matcher(text).find();
}

/** What the first group of the first match holds. */
export function firstGroup(pattern: string, text: string): string | undefined {
  const compiled = compile(pattern);
  const matcher = typeof compiled === "string" ? undefined : compiled.matcher(text);
  return matcher?.find() && matcher.groupCount() > 0 ? (matcher.group(1) ?? undefined) : undefined;
}
