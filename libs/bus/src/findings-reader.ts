import { type Finding, stringifyJson } from "@driftline/model";
import type { Bus } from "./bus.ts";
import { askReconciler } from "./control.ts";
import { setAside } from "./dead-letters.ts";
import { Assembler, asRecords, decodeFrame, isAfter, type Mark } from "./frame.ts";
import { type Pressure, purgeBefore } from "./retention.ts";
import { STREAMS } from "./streams.ts";
import { partitionOf, subjects, tokenOf } from "./subjects.ts";
import type { Stored } from "./tail.ts";

/** `sequence` numbers the findings of an epoch, and is that of the batch's last. */
export interface FindingsBatch extends Mark {
  readonly cluster: string;
  /** The mark that the store must hold for the cluster when it applies this batch. */
  readonly after: Mark | undefined;
  /** Findings before this batch are lost. It begins the restatement that makes up for them. */
  readonly lost?: boolean;
  readonly findings: readonly Finding[];
}

/** Where findings end. Repeats and holes are dealt with before it is called. */
export interface FindingsStore {
  /**
   * Each cluster's stored mark. It is called whenever reading starts over: the time to drop what is cached of clusters
   * that have been written elsewhere, or are no longer held.
   */
  marks(isHeld: (cluster: string) => boolean): Promise<ReadonlyMap<string, Mark>>;
  /**
   * Applies the batches in order and stores their marks, in one transaction. It must throw if a cluster's stored mark
   * is not the batch's `after`: another replica has then been at work.
   */
  apply(batches: readonly FindingsBatch[]): Promise<void>;
  /** Whether a failure of `apply` is due to the findings' content, so that no retry can help. */
  isPoison(error: unknown): boolean;
}

export const UPKEEP_INTERVAL_MS = 1_000;
/** To purge one cluster, NATS goes through the messages of all. It still has those of the last seconds in memory. */
const PURGE_INTERVAL_MS = 10_000;
/** A larger transaction saves Postgres little, and its data outlives the young generation here. */
const TRANSACTION_FINDINGS = 500;

interface Position {
  readonly assembler: Assembler;
  mark: Mark | undefined;
  /** Set while findings can't be used until there is an epoch later than this. */
  restateAfter: number | undefined;
  /** Stream sequences: of the last message read, of the first part of its body, and of the first that is still kept. */
  read: number;
  bodyStart: number;
  kept: number;
  purgeDueAt: number;
}

/** Turns the messages of the clusters that are held into batches with no repeat and no hole, and applies them. */
export class FindingsReader {
  readonly #bus: Bus;
  readonly #store: FindingsStore;
  /** By token. */
  readonly #held: ReadonlySet<string>;
  readonly #positions = new Map<string, Position>();
  #upkeptAt = performance.now();

  constructor(bus: Bus, store: FindingsStore, held: ReadonlySet<string>, marks: ReadonlyMap<string, Mark>) {
    this.#bus = bus;
    this.#store = store;
    this.#held = held;
    // A cluster's last message is never purged. If none turns up, the log was lost, and reconcilers may not know of it.
    for (const [cluster, mark] of marks) {
      if (held.has(tokenOf(cluster))) Object.assign(this.#positionOf(cluster), { mark, restateAfter: mark.epoch });
    }
  }

  async take(messages: readonly Stored[]): Promise<void> {
    let batches: FindingsBatch[] = [];
    let count = 0;
    for (const message of messages) {
      if (!this.#held.has(partitionOf(message.subject))) continue;
      try {
        const batch = this.#admit(message);
        if (batch !== undefined) batches.push(batch);
        count += batch?.findings.length ?? 0;
      } catch (error) {
        // It stays until the next purge: once a subject's last message is deleted, the server may not find the one before.
        const { subject: origin, data: content, sequence } = message;
        await setAside(this.#bus, { source: "findings", origin, error, content, id: `findings-${sequence}` });
      }
      if (count < TRANSACTION_FINDINGS) continue;
      await this.#apply(batches);
      [batches, count] = [[], 0];
    }
    if (batches.length > 0) await this.#apply(batches);
  }

  /** Repeats the requests that are still unanswered, and purges what is stored. The purge is the acknowledgement. */
  async upkeep(caughtUp: boolean, { isFilling }: Pressure): Promise<void> {
    const now = performance.now();
    if (now - this.#upkeptAt < UPKEEP_INTERVAL_MS) return;
    this.#upkeptAt = now;
    for (const [cluster, { restateAfter }] of caughtUp ? this.#positions : []) {
      if (restateAfter !== undefined) askReconciler(this.#bus, { kind: "restate", cluster, after: restateAfter });
    }
    for (const [cluster, position] of this.#positions) {
      // A successor needs every part of a body that is not stored yet. But a full log has no room for the rest of it.
      const keep = isFilling ? position.read : position.bodyStart;
      if (keep <= position.kept || (now < position.purgeDueAt && !isFilling)) continue;
      if (!(await purgeBefore(this.#bus, STREAMS.findings, subjects.findings(tokenOf(cluster)), keep))) return;
      position.kept = keep;
      position.purgeDueAt = nextPurge();
    }
  }

  #admit({ subject, sequence, data }: Stored): FindingsBatch | undefined {
    const frame = decodeFrame(data);
    const { cluster, epoch } = frame;
    if (subject !== subjects.findings(tokenOf(cluster))) throw new Error("the message names another cluster");
    const position = this.#positionOf(cluster);
    const after = position.mark;
    if (epoch === after?.epoch && frame.sequence === after.sequence) position.restateAfter = undefined;
    position.read = sequence;
    if (frame.part === 0) position.bodyStart = sequence;
    if (after !== undefined && !isAfter(frame, after)) return undefined;

    const items = position.assembler.add(frame);
    if (items === undefined) return undefined;
    const findings = asRecords<Finding>(items);
    const known = epoch === after?.epoch ? after.sequence : 0;
    const overlap = known - (frame.sequence - findings.length);
    if (overlap < 0) {
      position.restateAfter = epoch;
      return undefined;
    }
    const lost = position.restateAfter !== undefined && epoch !== after?.epoch;
    position.restateAfter = undefined;
    position.mark = { epoch, sequence: frame.sequence };
    // What came before new masks may hold in clear what they hide.
    if (findings.some(({ kind }) => kind === "masks")) position.purgeDueAt = 0;
    return { cluster, ...position.mark, after, lost, findings: findings.slice(overlap) };
  }

  /** Halves what fails for its content until the one finding at fault is left, and steps over that. */
  async #apply(batches: readonly FindingsBatch[]): Promise<void> {
    try {
      await this.#store.apply(batches);
    } catch (error) {
      const [batch] = batches;
      if (batch === undefined || !this.#store.isPoison(error)) throw error;
      const halves = halve(batch, batches);
      for (const half of halves) await this.#apply(half);
      if (halves.length > 0) return;
      await this.#store.apply([{ ...batch, findings: [] }]);
      const content = stringifyJson(batch.findings);
      await setAside(this.#bus, { source: "findings", origin: batch.cluster, error, content });
    }
  }

  #positionOf(cluster: string): Position {
    const position = this.#positions.get(cluster) ?? {
      assembler: new Assembler(),
      mark: undefined,
      restateAfter: undefined,
      read: 0,
      bodyStart: 0,
      kept: 0,
      purgeDueAt: nextPurge(),
    };
    this.#positions.set(cluster, position);
    return position;
  }
}

/** Clusters take turns, since nothing is written during a purge. */
function nextPurge(): number {
  return performance.now() + PURGE_INTERVAL_MS * (0.5 + Math.random());
}

/** Nothing if they hold one finding. */
function halve(first: FindingsBatch, batches: readonly FindingsBatch[]): (readonly FindingsBatch[])[] {
  if (batches.length > 1) return [batches.slice(0, batches.length >> 1), batches.slice(batches.length >> 1)];
  const { findings, epoch } = first;
  if (findings.length <= 1) return [];
  const cut = findings.length >> 1;
  const middle: Mark = { epoch, sequence: first.sequence - (findings.length - cut) };
  return [
    [{ ...first, ...middle, findings: findings.slice(0, cut) }],
    [{ ...first, after: middle, lost: false, findings: findings.slice(cut) }],
  ];
}
