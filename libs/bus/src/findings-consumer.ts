import { messageOf } from "@driftline/model";
import { Backoff, sleep, untilAborted } from "@driftline/service";
import type { Bus } from "./bus.ts";
import { ClusterShare } from "./cluster-share.ts";
import { FindingsReader, type FindingsStore, UPKEEP_INTERVAL_MS } from "./findings-reader.ts";
import { LEASE_TTL_MS, STREAMS } from "./streams.ts";
import { subjects, tokenOf } from "./subjects.ts";
import { Tail } from "./tail.ts";

/**
 * Feeds the store with the findings of this replica's share of the clusters, in order. It reads the whole log and skips
 * the other replicas' messages unopened, so that one transaction can take the findings of many clusters.
 */
export class FindingsConsumer {
  readonly #bus: Bus;
  readonly #store: FindingsStore;
  readonly #share: ClusterShare;
  /** By token. */
  readonly #held = new Set<string>();
  readonly #running: Promise<void>;
  #isStopped = false;
  /** A round of reading lasts until the share changes. */
  #round = new AbortController();
  #roundEnded: Promise<unknown> = Promise.resolve();

  constructor(bus: Bus, store: FindingsStore) {
    this.#bus = bus;
    this.#store = store;
    this.#share = new ClusterShare(bus, "writer", (token, signal) => this.#hold(token, signal));
    this.#running = this.#run();
  }

  /** How many clusters it writes. */
  get clusters(): number {
    return this.#held.size;
  }

  /** Finishes the transaction that is under way, and hands the clusters over. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#round.abort();
    await Promise.all([this.#share.stop(), this.#running]);
  }

  async #hold(token: string, signal: AbortSignal): Promise<void> {
    this.#held.add(token);
    this.#round.abort();
    await untilAborted(signal);
    this.#held.delete(token);
    this.#round.abort();
    await this.#roundEnded;
  }

  async #run(): Promise<void> {
    const backoff = new Backoff({ initialMs: 100, maxMs: 5_000 });
    while (!this.#isStopped) {
      this.#round = new AbortController();
      const { signal } = this.#round;
      const began = performance.now();
      this.#roundEnded = this.#read(signal).catch((error: unknown) => {
        this.#bus.logger.warn({ cause: messageOf(error) }, "reading findings failed; starting over");
        if (performance.now() - began > LEASE_TTL_MS) backoff.reset();
        return sleep(backoff.next(), signal);
      });
      await this.#roundEnded;
    }
  }

  /** Each round starts at the front of the log, where the messages of a newly gained cluster may be. */
  async #read(signal: AbortSignal): Promise<void> {
    // A mark may be out of date unless it was read with the cluster's lease in hand.
    const held = new Set(this.#held);
    const marks = await this.#store.marks((cluster) => held.has(tokenOf(cluster)));
    // After a loss of the logs, only the store knows of every cluster.
    this.#share.include(marks.keys());
    if (held.size === 0) return untilAborted(signal);
    const reader = new FindingsReader(this.#bus, this.#store, held, marks);
    const tail = new Tail(this.#bus, STREAMS.findings, subjects.findings("*"), signal);
    try {
      while (!signal.aborted) {
        await reader.take(await tail.read(UPKEEP_INTERVAL_MS));
        await reader.upkeep(tail.caughtUp, this.#share.pressure);
      }
    } finally {
      tail.close();
    }
  }
}
