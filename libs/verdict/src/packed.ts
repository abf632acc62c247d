import { deflateRawSync, inflateRawSync } from "node:zlib";
import { parseJson, stringifyJson } from "@driftline/model";

/** Compressing costs time however short the text, and pays only on what is long. */
const PLAIN_UP_TO = 1024;
/** Nor does it pay in a small fleet or a single pass, so a process packs this many characters before it begins. */
let plainAllowance = 24 * 2 ** 20;
const DEFLATED = "\0";
/** Output chunks this small come from Node's pool of buffers, which halves the cost of a call. */
const ZLIB = { level: 1, chunkSize: 4_000 };

declare const contents: unique symbol;

/** A value kept as one flat string, which takes a fraction of the memory of its tree. Values that pack equally are equal. */
export type Packed<T> = string & { readonly [contents]?: T };

export function pack<T extends object>(value: T): Packed<T> {
  const text = stringifyJson(value);
  plainAllowance -= text.length;
  return text.length <= PLAIN_UP_TO || plainAllowance > 0
    ? text
    : DEFLATED + deflateRawSync(text, ZLIB).toString("latin1");
}

export function unpack<T extends object>(packed: Packed<T>): T {
  const isPlain = !packed.startsWith(DEFLATED);
  return parseJson(isPlain ? packed : inflateRawSync(Buffer.from(packed, "latin1").subarray(1), ZLIB).toString()) as T;
}

const NONE: readonly never[] = [];

/** The list with no room to grow. One built by `filter` or `push` has room for 16 more, which adds up over a fleet. */
export function trimmed<T>(list: readonly T[]): readonly T[] {
  return list.length === 0 ? NONE : list.slice();
}
