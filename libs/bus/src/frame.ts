import { deflateRawSync, inflateRawSync } from "node:zlib";
import { isJsonArray, isJsonObject, type Json, parseJson } from "@driftline/model";
import { steadyNow } from "@driftline/service";

/*
 * A message in either log is a frame: a line of JSON (the head), then a part of the body. The body is a JSON array,
 * deflated if it is large, and cut into as many parts as it needs.
 */

/** Version 2 has kinds of observations and findings that a reader of 1 would misread. */
const FORMAT_VERSION = 2;
const COMPRESS_ABOVE_BYTES = 8 * 1024;
/** Room for the NATS headers and the head's own counters. */
const OVERHEAD_BYTES = 256;
const MAX_PACKED_BYTES = 64 * 1024 * 1024;
const MAX_BODY_BYTES = 256 * 1024 * 1024;
const NEWLINE = 0x0a;

/** A writer gathers about this much text into one body. */
export const BATCH_CHARACTERS = 512 * 1024;

/** A place in one writer's numbering. Each epoch is later than all before it, and starts with a full statement. */
export interface Mark {
  readonly epoch: number;
  readonly sequence: number;
}

export function isAfter(mark: Mark, other: Mark | undefined): boolean {
  if (other === undefined) return true;
  return mark.epoch === other.epoch ? mark.sequence > other.sequence : mark.epoch > other.epoch;
}

/** The clock keeps epochs rising even when all record of the last one is lost. */
export function epochAfter(last: number): number {
  return Math.max(steadyNow(), last + 1);
}

/**
 * What the head of an observation frame says of a restatement: an epoch that only lets the log before it be dropped.
 * A reader that comes from the mark which it `follows` skips what it `repeats`. To any other it is an ordinary epoch.
 */
export interface Restatement {
  /** In the epoch's first frame: the last mark of the epoch before. */
  readonly follows?: Mark | undefined;
  readonly repeats?: boolean;
  /** It holds the repeated `epoch-complete`. */
  readonly completes?: boolean;
}

export interface Label extends Mark {
  readonly cluster: string;
}

export interface Frame extends Label {
  /** The whole head, with the fields that only one of the logs has. */
  readonly head: { readonly [field: string]: Json | undefined };
  readonly part: number;
  readonly parts: number;
  readonly deflated: boolean;
  readonly body: Buffer;
}

/** `items` are JSON texts. The last part alone has `lastLabel`. */
export function encodeFrames<Head extends Label>(
  items: readonly string[],
  maxBytes: number,
  label: Head,
  lastLabel: Head = label,
): Buffer[] {
  const text = `[${items.join(",")}]`;
  const deflated = text.length > COMPRESS_ABOVE_BYTES;
  // Handing it to the thread pool would cost as much as the work.
  const body = deflated ? deflateRawSync(text, { level: 1 }) : Buffer.from(text);
  const headBytes = Math.max(...[label, lastLabel].map((head) => Buffer.byteLength(JSON.stringify(head))));
  const partBytes = maxBytes - headBytes - OVERHEAD_BYTES;
  if (partBytes <= 0) throw new Error(`NATS' max_payload of ${maxBytes} bytes leaves no room for a message`);
  const parts = Math.ceil(body.length / partBytes);
  return Array.from({ length: parts }, (_, part) => {
    const head = { version: FORMAT_VERSION, ...(part === parts - 1 ? lastLabel : label), part, parts, deflated };
    const slice = body.subarray(part * partBytes, (part + 1) * partBytes);
    return Buffer.concat([Buffer.from(`${JSON.stringify(head)}\n`), slice]);
  });
}

export function decodeFrame(data: Uint8Array): Frame {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  const end = bytes.indexOf(NEWLINE);
  const head: Json = end < 0 ? null : JSON.parse(bytes.toString("utf8", 0, end));
  if (!isJsonObject(head)) throw new Error("the message has no head");
  const { version, cluster, epoch, sequence, part, parts, deflated } = head;
  if (!isCount(version) || version > FORMAT_VERSION)
    throw new Error(`the message is not of format ${FORMAT_VERSION} or earlier; upgrade this service`);
  if (typeof cluster !== "string" || !isCount(epoch) || !isCount(sequence) || !isCount(part) || !isCount(parts)) {
    throw new Error("the message's head is malformed");
  }
  return { head, cluster, epoch, sequence, part, parts, deflated: deflated === true, body: bytes.subarray(end + 1) };
}

/** Bounded well below 2^53, so that there is always a next one. */
export function isCount(value: Json | undefined): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < 2 ** 50;
}

/** Joins the parts of one writer's bodies. */
export class Assembler {
  readonly #parts: Frame[] = [];
  #bytes = 0;

  /** The body's items, once its last part is here. A repeated part is ignored, and so is a body with one missing. */
  add(frame: Frame): readonly Json[] | undefined {
    const [first] = this.#parts;
    const continues = first?.epoch === frame.epoch && first.sequence === frame.sequence;
    if (frame.part === 0) this.#clear();
    else if (!continues || frame.part !== this.#parts.length) return undefined;
    this.#parts.push(frame);
    this.#bytes += frame.body.length;
    if (this.#bytes > MAX_PACKED_BYTES) {
      this.#clear();
      throw new Error(`the message is larger than ${MAX_PACKED_BYTES} bytes`);
    }
    if (this.#parts.length < frame.parts) return undefined;
    const body = frame.parts === 1 ? frame.body : Buffer.concat(this.#parts.map((part) => part.body));
    this.#clear();
    const text = frame.deflated ? inflateRawSync(body, { maxOutputLength: MAX_BODY_BYTES }) : body;
    const items = parseJson(text.toString());
    if (!isJsonArray(items)) throw new Error("the message's body is not a list");
    return items;
  }

  #clear(): void {
    this.#parts.length = 0;
    this.#bytes = 0;
  }
}

/** What observations and findings have in common. The rest is checked by being used, and set aside if that fails. */
export function asRecords<Item extends { kind: string; at: number }>(items: readonly unknown[]): readonly Item[] {
  for (const item of items) {
    const { kind, at }: { kind?: unknown; at?: unknown } = item ?? {};
    if (typeof kind !== "string" || typeof at !== "number") throw new Error("an item has no kind or no time");
  }
  return items as readonly Item[];
}
