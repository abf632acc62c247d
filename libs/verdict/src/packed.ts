import { deflateRawSync, inflateRawSync } from "node:zlib";
import { parseJson, stringifyJson } from "@driftline/model";

/** Compressing costs time, and pays only on what is long. */
const PLAIN_UP_TO = 4_096;
const DEFLATED = "\0";

declare const contents: unique symbol;

/** A value kept as one flat string, which takes a fraction of the memory of its tree. Equal texts pack equally. */
export type Packed<T> = string & { readonly [contents]?: T };

export function pack<T extends object>(value: T): Packed<T> {
  const text = stringifyJson(value);
  return text.length <= PLAIN_UP_TO ? text : DEFLATED + deflateRawSync(text, { level: 1 }).toString("latin1");
}

export function unpack<T extends object>(packed: Packed<T>): T {
  const text = packed.startsWith(DEFLATED) ? inflateRawSync(Buffer.from(packed.slice(1), "latin1")).toString() : packed;
  return parseJson(text) as T;
}
