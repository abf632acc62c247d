import { type Finding, isJsonArray, isJsonObject, type Json, stringifyJson } from "@driftline/model";
import type { Bus } from "./bus.ts";
import { isConflict } from "./errors.ts";
import { BATCH_CHARACTERS, decodeFrame, encodeFrames, epochAfter, isCount, type Mark } from "./frame.ts";
import { partitionsIn } from "./partitions.ts";
import { STREAMS } from "./streams.ts";
import { subjects } from "./subjects.ts";

/** How far findings reflect one producer: up to this mark, and this long a silence after it. */
export interface Progress extends Mark {
  readonly producer: string;
  readonly silentMs: number;
}

export type Checkpoint = readonly Progress[];

/** Somebody else has written the cluster's findings since this writer last did, or they were lost. */
export class FencedError extends Error {}

/** Findings that go with one checkpoint are one body up to this size, so that a reader gets all of them or none. */
const BODY_CHARACTERS = 8 * BATCH_CHARACTERS;
/** Past that nothing is gained by waiting, and smaller bodies let the reader work while more are made. */
const PART_CHARACTERS = BATCH_CHARACTERS;

/**
 * One cluster's findings log. Each message carries the checkpoint, and expects the one before it: the last message is
 * thus all the state that a reconciler hands over, and a writer that has been succeeded can write no more.
 */
export class FindingsWriter {
  /** What the log's last message said when it was opened, if it had one. */
  readonly inherited: { readonly cluster: string; readonly checkpoint: Checkpoint } | undefined;
  readonly #bus: Bus;
  readonly #token: string;
  readonly #subject: string;
  readonly #signal: AbortSignal;
  #lastStored: number;
  #mark: Mark;
  #checkpoint: Checkpoint;
  /** Emptied, never replaced: a list that is dropped once it is old keeps its items until a full collection. */
  readonly #items: string[] = [];
  #room = BODY_CHARACTERS;

  static async open(bus: Bus, token: string, signal: AbortSignal): Promise<FindingsWriter> {
    const subject = subjects.findings(token);
    const last = await bus.persist("reading a checkpoint", signal, () => bus.last(STREAMS.findings, subject));
    return new FindingsWriter(bus, token, signal, last);
  }

  private constructor(bus: Bus, token: string, signal: AbortSignal, last?: { sequence: number; data: Uint8Array }) {
    const head = last && readHead(last.data);
    this.#bus = bus;
    this.#token = token;
    this.#subject = subjects.findings(token);
    this.#signal = signal;
    this.#lastStored = last?.sequence ?? 0;
    this.#mark = { epoch: head?.epoch ?? 0, sequence: 0 };
    this.#checkpoint = head?.checkpoint ?? [];
    this.inherited = head;
  }

  get epoch(): number {
    return this.#mark.epoch;
  }

  /**
   * Whether findings were written and then lost. The first reconciler of a cluster leaves a note in its observation log,
   * by which a later one tells that from there never having been any.
   */
  async wasLost(): Promise<boolean> {
    if (this.inherited !== undefined) return false;
    if (this.#lastStored > 0) return true;
    const [bus, note] = [this.#bus, subjects.judged(this.#token)];
    const noted = await bus.persist("reading a checkpoint", this.#signal, () =>
      partitionsIn(bus, STREAMS.observations, note),
    );
    if (noted.size > 0) return true;
    // One try only, as the log may be full until this reconciler has read it.
    await bus.append(note, new Uint8Array()).catch((error: unknown) => bus.failed("noting a new cluster", error));
    return false;
  }

  /** What is published next must be a full restatement. */
  beginEpoch(after = 0): void {
    this.#mark = { epoch: epochAfter(Math.max(this.#mark.epoch, after)), sequence: 0 };
  }

  /** How many findings have been added and not published. */
  get waiting(): number {
    return this.#items.length;
  }

  /** Whether `publishPart` is due. */
  get isFull(): boolean {
    return this.#room <= 0;
  }

  /** What is added next is a whole cluster's worth, so there is no point in trying to keep it in one body. */
  expectParts(): void {
    this.#room = Math.min(this.#room, PART_CHARACTERS);
  }

  add(findings: readonly Finding[]): this {
    for (const finding of findings) {
      const text = stringifyJson(finding);
      this.#items.push(text);
      this.#room -= text.length;
    }
    return this;
  }

  /** Give it the checkpoint that the rest will have: a successor that went back to the old one would undo this part. */
  publishPart(cluster: string, checkpoint: Checkpoint): Promise<void> {
    this.#room = PART_CHARACTERS;
    return this.#publishBody(cluster, checkpoint);
  }

  /** Resolves once what was added is stored. With no findings, it stores the checkpoint alone. */
  publish(cluster: string, checkpoint: Checkpoint): Promise<void> {
    this.#room = BODY_CHARACTERS;
    return this.#publishBody(cluster, checkpoint);
  }

  async #publishBody(cluster: string, checkpoint: Checkpoint): Promise<void> {
    const items = this.#items.splice(0);
    this.#mark = { epoch: this.#mark.epoch, sequence: this.#mark.sequence + items.length };
    const label = { cluster, ...this.#mark, checkpoint: this.#checkpoint };
    for (const frame of encodeFrames(items, this.#bus.maxMessageBytes, label, { ...label, checkpoint })) {
      const stored = await this.#bus.persist("publishing findings", this.#signal, () => this.#append(frame));
      if (stored === undefined) throw new FencedError(`the findings of ${cluster} were taken over, or lost`);
      this.#lastStored = stored;
    }
    this.#checkpoint = checkpoint;
  }

  async #append(frame: Buffer): Promise<number | undefined> {
    try {
      return await this.#bus.append(this.#subject, frame, { lastSequence: this.#lastStored });
    } catch (error) {
      if (!isConflict(error)) throw error;
      // The conflict may be with an earlier try of ours, whose answer was lost.
      const last = await this.#bus.last(STREAMS.findings, this.#subject);
      // The other write has not been stored yet, so it is too soon to tell whose it is.
      if ((last?.sequence ?? 0) === this.#lastStored) throw error;
      return last !== undefined && frame.equals(last.data) ? last.sequence : undefined;
    }
  }
}

/** Nothing if it is not a frame. The findings reader sets that aside. */
function readHead(data: Uint8Array): { cluster: string; epoch: number; checkpoint: Checkpoint } | undefined {
  try {
    const { cluster, epoch, head } = decodeFrame(data);
    return isJsonArray(head.checkpoint)
      ? { cluster, epoch, checkpoint: head.checkpoint.flatMap(progressIn) }
      : undefined;
  } catch {
    return undefined;
  }
}

function progressIn(value: Json): Progress[] {
  if (!isJsonObject(value)) return [];
  const { producer, epoch, sequence, silentMs } = value;
  const whole = typeof producer === "string" && isCount(epoch) && isCount(sequence) && isCount(silentMs);
  return whole ? [{ producer, epoch, sequence, silentMs }] : [];
}
