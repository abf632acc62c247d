import { redactedPart } from "@driftline/model";
import type { Format } from "../shape/shape.ts";
import { parseDuration } from "./duration.ts";
import { parseQuantity } from "./quantity.ts";

export type Scalar = boolean | number | bigint | string;

const RFC_3339 = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,30}))?(Z|[+-]\d\d:\d\d)$/;

/** Text that is equal for two scalars exactly if they mean the same. One that does not fit its format is literal. */
export function scalarPrint(value: Scalar, format: Format | undefined): string {
  const literal =
    typeof value === "number" && Number.isInteger(value) && !Number.isSafeInteger(value)
      ? BigInt(value).toString()
      : String(value);
  const meaning = format === undefined || typeof value === "boolean" ? undefined : meaningOf(literal, format);
  if (meaning !== undefined) return `~${meaning}`;
  return typeof value === "string" ? JSON.stringify(redactedPart(value) ?? value) : literal;
}

function meaningOf(text: string, format: Format): bigint | number | string | undefined {
  switch (format) {
    case "quantity":
      return parseQuantity(text, 9);
    case "milli-quantity":
      return parseQuantity(text, 3);
    case "int-or-string":
      return JSON.stringify(text);
    case "bytes":
      return JSON.stringify(text.replace(/[\r\n]/g, ""));
    case "duration":
      return parseDuration(text);
    case "time":
    case "whole-seconds":
      return instantOf(text, format === "time");
    case "double":
      return Number.isNaN(Number(text)) ? undefined : Number(text);
  }
}

function instantOf(text: string, withFraction: boolean): string | undefined {
  const [, seconds, fraction = "", zone] = RFC_3339.exec(text.toUpperCase()) ?? [];
  const instant = Date.parse(`${seconds}${zone}`);
  if (Number.isNaN(instant)) return undefined;
  return withFraction ? `${instant}.${fraction.replace(/0+$/, "")}` : String(instant);
}
