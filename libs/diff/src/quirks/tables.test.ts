import { BUILT_IN } from "@driftline/schema/built-in";
import { expect, test } from "vitest";
import { shortName } from "../shape/compiler.ts";
import { DEFAULTS } from "./defaults.ts";
import { ORDER_RULES } from "./order.ts";
import { SUPPLIED } from "./supplied.ts";
import { ALIASES, INERT_WHEN_EMPTY, KEEPS_ZERO, ROUNDED_TO_MILLI } from "./types.ts";

/** Still in beta, so a bare server does not describe it. */
const NOT_BUNDLED = ["admissionregistration.MutatingAdmissionPolicySpec.failurePolicy"];

test("every key of the tables names a type or a field that exists", () => {
  const known = new Set(
    Object.entries(BUILT_IN.types).flatMap(([name, { fields = {} }]) => [
      shortName(name),
      ...Object.keys(fields).map((field) => `${shortName(name)}.${field}`),
    ]),
  );
  const keys = [DEFAULTS, ORDER_RULES, SUPPLIED, ALIASES, INERT_WHEN_EMPTY, KEEPS_ZERO, ROUNDED_TO_MILLI].flatMap(
    (table) => [...table.keys()],
  );
  expect(keys.filter((key) => !known.has(key.replace("[]", "")))).toEqual(NOT_BUNDLED);
});
