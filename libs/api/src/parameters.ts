import { CAUSES, SEVERITIES } from "@driftline/model";
import { labelSelectorProblem } from "@driftline/rules";
import * as z from "zod";

const RFC_3339 = z.iso.datetime({ offset: true });
const NOT_A_TIME = "it must be an RFC 3339 time, such as 2026-03-01T03:00:00Z";
const ID = /^\d{1,15}$/;

function parseTime(text: string): number | undefined {
  // An unescaped `+` reaches us as a space.
  const mended = text.toUpperCase().replace(/ (?=\d\d:\d\d$)/, "+");
  return RFC_3339.safeParse(mended).success ? Date.parse(mended) : undefined;
}

function parsed<Value>(parse: (text: string) => Value | undefined, problem: string): z.ZodType<Value, string> {
  return z.string().transform((text, context) => {
    const value = parse(text);
    if (value !== undefined) return value;
    context.addIssue(problem);
    return z.NEVER;
  });
}

export const name = z.string().min(1, "it must not be empty");
/** For a filter, which would take a pattern for a name, and find nothing without a word. */
export const exactName = name.refine((text) => !text.includes("*"), "it must be a whole name, and takes no `*`");
export const namespace = exactName.transform((text) => (text === "-" ? "" : text));
export const time = parsed(parseTime, NOT_A_TIME).meta({ format: "date-time" });
export const id = parsed(
  (text) => (ID.test(text) ? Number(text) : undefined),
  "it must be an id, which is a whole number",
);

/** A point in an object's history. */
export type Moment = { readonly at: number } | { readonly version: number };

export const moment = parsed((text): Moment | undefined => {
  if (ID.test(text)) return { version: Number(text) };
  const instant = parseTime(text);
  return instant === undefined ? undefined : { at: instant };
}, `${NOT_A_TIME}, or the id of a version`);

const FLAGS = new Map([
  ["true", true],
  ["1", true],
  ["", true],
  ["false", false],
  ["0", false],
]);
export const flag = parsed((text) => FLAGS.get(text), "it must be true or false").meta({ enum: ["true", "false"] });

export function oneOf<const Values extends readonly string[]>(values: Values) {
  return z.enum(values, `it must be one of ${values.join(", ")}`);
}

function anyOf<Value extends string>(values: readonly Value[]) {
  const choice = `one or more of ${values.join(", ")}, with commas between`;
  return parsed((text) => {
    const given = text.split(",").map((word) => values.find((value) => value === word));
    return given.every((value) => value !== undefined) ? given : undefined;
  }, `it must be ${choice}`).describe(`Takes ${choice}.`);
}

export const grades = { cause: anyOf(CAUSES).optional(), severity: anyOf(SEVERITIES).optional() };

export const labelSelector = name
  .superRefine((text, context) => {
    const problem = labelSelectorProblem(text);
    if (problem !== undefined) context.addIssue(problem);
  })
  .optional()
  .describe("A Kubernetes label selector, on an application's labels over those of its cluster.");

/** The filters that most lists have. */
export const ofClusters = { cluster: exactName.optional(), labelSelector };
export const ofApplications = { cluster: exactName.optional(), application: exactName.optional(), labelSelector };

export const at = time.optional().describe("As of this time, instead of now.");
export const lastDay = {
  since: time.optional().describe("By default, a day before `until`."),
  until: time.optional().describe("By default, now."),
};

export function wholeNumber(max: number, fallback: number) {
  const problem = `it must be a whole number from 1 to ${max}`;
  return z.coerce.number<number>(problem).int(problem).min(1, problem).max(max, problem).default(fallback);
}

export function paging(maxLimit = 1000) {
  return {
    limit: wholeNumber(maxLimit, 100).describe("The most items that a page may have."),
    cursor: z.string().optional().describe("The `next` of the page before."),
  };
}

const EXPORT_FORMATS = ["json", "csv", "jsonl"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXPORT_MEDIA_TYPES: Readonly<Record<ExportFormat, string>> = {
  json: "application/json",
  csv: "text/csv",
  jsonl: "application/x-ndjson",
};

export const format = oneOf(EXPORT_FORMATS)
  .optional()
  .describe("`csv` and `jsonl` stream every match, whatever the limit. `Accept` may also choose.");
