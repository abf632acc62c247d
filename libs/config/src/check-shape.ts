import type { Json, Path } from "@driftline/model";
import * as z from "zod";
import type { Fault } from "./config-error.ts";
import { type ConfigFile, fileSchema } from "./file-schema.ts";
import { suggest } from "./suggest.ts";

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text",
  number: "a number",
  bigint: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a map",
  record: "a map",
};

/** The document as the schema reads it, or else what is wrong with its shape. */
export function checkShape(document: Json): { readonly file?: ConfigFile; readonly faults: readonly Fault[] } {
  const result = fileSchema.safeParse(document, { error: explain });
  return result.success ? { file: result.data, faults: [] } : { faults: result.error.issues.flatMap(toFaults) };
}

/** Values are not quoted back, since a misplaced one may be a secret. */
function explain(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return explainType(issue.expected, issue.input);
    case "unrecognized_keys": {
      const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
      return issue.keys.map((key) => `unknown key${suggest(key, known)}`).join("\n");
    }
    case "invalid_value":
      return `unknown value${suggest(typeof issue.input === "string" ? issue.input : "", issue.values.map(String))}`;
    case "too_small":
      return issue.origin === "number" ? "must be above 0" : "must not be empty";
    case "too_big":
      return issue.origin === "string" ? `must be at most ${issue.maximum} characters long` : "is too large";
    default:
      return undefined;
  }
}

function explainType(expected: string, input: unknown): string {
  const wanted = TYPE_NAMES[expected] ?? expected;
  if (input === undefined) return "is required";
  if (input === null) return `has no value; it must be ${wanted}`;
  if (expected === "string" && typeof input !== "object") {
    return `YAML reads this as ${typeof input === "boolean" ? input : "a number"}; put it in quotes`;
  }
  if (expected === "array" && typeof input === "string") return "must be a list; put the value in [brackets]";
  return `must be ${wanted}, not ${TYPE_NAMES[Array.isArray(input) ? "array" : typeof input]}`;
}

function toFaults(issue: z.core.$ZodIssue): Fault[] {
  const path: Path = issue.path.map((step) => (typeof step === "number" ? step : String(step)));
  if (issue.code !== "unrecognized_keys") return [{ path, cause: issue.message }];
  // One issue covers all of a map's unknown keys, and `explain` gave it a line for each.
  const causes = issue.message.split("\n");
  return issue.keys.map((key, at) => ({ path: [...path, key], cause: causes[at] ?? "unknown key" }));
}
