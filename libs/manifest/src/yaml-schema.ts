import { randomUUID } from "node:crypto";
import { DEFAULT_SCHEMA, FAILSAFE_SCHEMA, Type } from "js-yaml";
import { BOOLEANS, NULLS, readNumber } from "./scalars.ts";

const TAG = "tag:yaml.org,2002:";

/**
 * Each plain `<<` is read as this prefix and a serial number. js-yaml's own merge lets the earlier keys win, whereas
 * Kubernetes lets the later ones, so merging is left to `expand`.
 */
export const MERGE_KEY_PREFIX = `<<${randomUUID()}`;
let mergeKeys = 0;

const nullType = new Type(`${TAG}null`, {
  kind: "scalar",
  resolve: (text: string | null) => NULLS.has(text ?? ""),
  construct: () => null,
});

const booleanType = new Type(`${TAG}bool`, {
  kind: "scalar",
  resolve: (text: string | null) => BOOLEANS.has(text ?? ""),
  construct: (text: string) => BOOLEANS.get(text),
});

const mergeType = new Type("!merge", {
  kind: "scalar",
  resolve: (text: string | null) => text === "<<",
  construct: () => `${MERGE_KEY_PREFIX}${mergeKeys++}`,
});

function numberType(tag: string): Type {
  return new Type(tag, {
    kind: "scalar",
    resolve: (text: string | null) => readNumber(text ?? "") !== undefined,
    construct: readNumber,
    predicate: (value: unknown) => typeof value === "bigint",
    represent: (value: unknown) => String(value),
  });
}

const binaryType = new Type(`${TAG}binary`, {
  kind: "scalar",
  construct: (text: string | null) => Buffer.from(text ?? "", "base64").toString(),
});

/** Kubernetes ignores a tag that it does not know. */
const unknownTagTypes = (["scalar", "sequence", "mapping"] as const).map(
  (kind) => new Type("", { kind, multi: true, construct: (value: unknown) => value ?? "" }),
);

export const READING_SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [nullType, booleanType, numberType(`${TAG}int`), mergeType],
  explicit: [numberType(`${TAG}float`), binaryType, ...unknownTagTypes],
});

/** Quotes text that either Kubernetes or a standard parser would take for something else. */
export const WRITING_SCHEMA = DEFAULT_SCHEMA.extend({ implicit: [numberType("!number")] });
