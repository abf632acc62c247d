import * as z from "zod";
import { DURATION_PATTERN, parseDuration, parseInstant } from "./time.ts";

export const text = z.string().min(1);
export const globs = z.array(z.string());

/** A section whose entries have all been commented out is `null` in YAML, and means the same as no section. */
export function section<Schema extends z.ZodType>(schema: Schema) {
  return schema.nullish().transform((value) => value ?? undefined);
}

/** Text that `problemOf` finds no fault with. */
export function checked(problemOf: (value: string) => string | undefined): z.ZodString {
  return z.string().superRefine((value, context) => {
    const message = problemOf(value);
    if (message !== undefined) context.addIssue({ code: "custom", message });
  });
}

export const name = text.max(253).refine((value) => !/\p{Cc}/u.test(value), "must not hold control characters");

export const httpUrl = checked((value) =>
  URL.canParse(value) && /^https?:\/\//i.test(value) ? undefined : "must be a URL that starts with http:// or https://",
);

export function duration(least: string, most: string) {
  const message = "must be a number with a unit (ms, s, m, h, d or w), such as 30s, 1h30m or 90d";
  const milliseconds = (value: string): number => parseDuration(value) ?? 0;
  return z
    .string(message)
    .regex(DURATION_PATTERN, { message, abort: true })
    .transform(milliseconds)
    .refine((value) => value >= milliseconds(least) && value <= milliseconds(most), `must be from ${least} to ${most}`);
}

export const deadline = checked((value) =>
  parseInstant(value, "end") === undefined
    ? `${JSON.stringify(value)} is not a date such as 2027-01-31, or a time such as 2027-01-31T18:00:00Z`
    : undefined,
).transform((value) => parseInstant(value, "end"));
