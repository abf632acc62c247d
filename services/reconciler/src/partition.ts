import {
  askProducer,
  type Bus,
  type Delivery,
  FindingsWriter,
  isAfter,
  ObservationReader,
  onReconcilerRequest,
  type Pressure,
  setAside,
} from "@driftline/bus";
import { LIVE_PRODUCER, stringifyJson } from "@driftline/model";
import type { Jq } from "@driftline/rules";
import { steadyNow } from "@driftline/service";
import type { Steps } from "@driftline/verdict";
import { Judge } from "./judge.ts";
import type { Metrics } from "./metrics.ts";
import type { Turns } from "./turns.ts";

export interface ReconcilerContext {
  readonly bus: Bus;
  readonly jq: Jq;
  readonly metrics: Metrics;
  readonly turns: Turns;
  readonly pressure: () => Pressure;
}

const TICK_MS = 1_000;
/** Findings are published once this many have gathered, though there is more to read. */
const FLUSH_FINDINGS = 200;

/** Reconciles one cluster until the signal is aborted. It throws if another has taken over, or a log was lost. */
export async function reconcileCluster(context: ReconcilerContext, token: string, signal: AbortSignal): Promise<void> {
  const { bus, metrics } = context;
  const writer = await FindingsWriter.open(bus, token, signal);
  const replayAll = await writer.wasLost();
  const reader = new ObservationReader(bus, token, signal);
  const partition = new Partition(context, reader, writer, replayAll);
  const stopListening = onReconcilerRequest(bus, token, (request) => {
    if (request.kind === "restate") partition.askRestate(request.cluster, request.after);
  });
  metrics.clusters.inc();
  try {
    for (;;) await partition.step();
  } finally {
    metrics.clusters.dec();
    stopListening();
    reader.close();
  }
}

/**
 * It first replays in silence what the inherited checkpoint reflects, then restates what it knows under a new epoch,
 * and from there on publishes what the fold finds.
 */
class Partition {
  readonly #context: ReconcilerContext;
  readonly #reader: ObservationReader;
  readonly #writer: FindingsWriter;
  /** With the checkpoint lost, any of the log may be in history already, and must not be told twice. */
  readonly #replayAll: boolean;
  /** The cluster's name, if the checkpoint or a request has told it. Its token may be a hash. */
  #cluster: string | undefined;
  #judge: Judge | undefined;
  #replaying = true;
  /** Until its first findings. They tell of no change, so nothing is lost if a crash cuts them short. */
  #isNewCluster: boolean;
  #checkpointStale = false;
  #restateAfter = 0;
  #tickedAt = performance.now();
  /** By producer. */
  readonly #heardAt = new Map<string, number>();

  constructor(context: ReconcilerContext, reader: ObservationReader, writer: FindingsWriter, replayAll: boolean) {
    this.#context = context;
    this.#reader = reader;
    this.#writer = writer;
    this.#replayAll = replayAll;
    this.#cluster = writer.inherited?.cluster;
    this.#isNewCluster = writer.inherited === undefined;
  }

  askRestate(cluster: string, after: number): void {
    this.#cluster = cluster;
    this.#restateAfter = Math.max(this.#restateAfter, after);
  }

  async step(): Promise<void> {
    const deliveries = await this.#reader.read(TICK_MS);
    // It waits for its turn only while it holds nothing unpacked or unpublished.
    await this.#context.turns.take();
    for (const delivery of deliveries) {
      const judge = this.#judgeOf(delivery.cluster, startOf(delivery));
      if (this.#replaying && !this.#isReflected(delivery)) await this.#endReplay(judge);
      await this.#fold(judge, delivery);
      if (this.#writer.waiting < FLUSH_FINDINGS) continue;
      await this.#publish(judge);
      await this.#context.turns.take();
    }
    await this.#reader.enforceQuota(this.#context.pressure());
    if (this.#replaying && !this.#reader.caughtUp) return;
    const judge = this.#cluster === undefined ? this.#judge : this.#judgeOf(this.#cluster);
    if (judge === undefined) {
      // All that there is to read is junk.
      if (this.#reader.takesTooMuch(this.#context.pressure())) await this.#reader.purgeAll();
      return;
    }
    if (this.#replaying) await this.#endReplay(judge);
    if (this.#writer.waiting > 0) await this.#publish(judge);
    if (this.#restateAfter >= this.#writer.epoch) await this.#restate(judge);
    if (performance.now() - this.#tickedAt >= TICK_MS) await this.#tick(judge);
  }

  #judgeOf(cluster: string, startedAt = steadyNow()): Judge {
    this.#judge ??= new Judge(cluster, this.#context.jq, startedAt);
    return this.#judge;
  }

  #isReflected({ producer, mark }: Delivery): boolean {
    const progress = this.#writer.inherited?.checkpoint.find((entry) => entry.producer === producer);
    return this.#replayAll || !isAfter(mark, progress);
  }

  async #fold(judge: Judge, delivery: Delivery): Promise<void> {
    const { bus, metrics } = this.#context;
    const { cluster, producer } = delivery;
    this.#heardAt.set(producer, performance.now());
    const steps = judge.take(delivery, (error, observation) => {
      if (this.#replaying) return;
      void setAside(bus, { source: "observations", origin: cluster, error, content: stringifyJson(observation) });
    });
    if (this.#isNewCluster && completesListing(delivery)) {
      this.#isNewCluster = false;
      this.#writer.expectParts();
    }
    await this.#follow(judge, steps, { silently: this.#replaying });
    if (delivery.kind === "observations") metrics.observations.inc(delivery.observations.length);
    if (this.#replaying) return;
    if (delivery.kind === "hole") {
      metrics.holes.inc();
      bus.logger.warn({ cluster, producer }, "observations are missing; asking for all of them again");
      this.#reader.askForRelists();
    }
    this.#checkpointStale = true;
    if (delivery.kind === "observations" && delivery.observations.some(mayCallForRequests)) this.#askProducers(judge);
  }

  /** Judging a large cluster takes longer than a lease lasts, so the thread is shared between any two steps. */
  async #follow(judge: Judge, steps: Steps, { silently = false } = {}): Promise<void> {
    for (const findings of steps) {
      if (!silently) this.#writer.add(findings);
      if (this.#writer.isFull) await this.#writer.publishPart(judge.cluster, judge.checkpoint);
      const turn = this.#context.turns.keep();
      if (turn !== undefined) await turn;
    }
  }

  async #endReplay(judge: Judge): Promise<void> {
    await this.#follow(judge, judge.resume(this.#writer.inherited?.checkpoint ?? []), { silently: true });
    await this.#restate(judge);
    this.#replaying = false;
    this.#context.bus.logger.info({ cluster: judge.cluster }, "reconciling");
  }

  async #restate(judge: Judge): Promise<void> {
    this.#writer.beginEpoch(this.#restateAfter);
    await this.#follow(judge, judge.restate());
    await this.#publish(judge);
  }

  async #publish(judge: Judge): Promise<void> {
    this.#checkpointStale = false;
    await this.#writer.publish(judge.cluster, judge.checkpoint);
  }

  async #tick(judge: Judge): Promise<void> {
    const now = performance.now();
    // Time in which this process was paused, behind or cut off says nothing about a producer.
    const waitedMs = Math.min(now - this.#tickedAt, 2 * TICK_MS);
    this.#tickedAt = now;
    if (this.#reader.caughtUp) {
      const msSinceHeard = (producer: string): number => now - (this.#heardAt.get(producer) ?? 0);
      await this.#follow(judge, judge.wait(waitedMs, msSinceHeard));
      this.#reader.askForRelists();
      this.#askProducers(judge);
    }
    const takesTooMuch = this.#reader.takesTooMuch(this.#context.pressure());
    const willPurge = takesTooMuch || this.#reader.hasSuperseded;
    if (this.#writer.waiting > 0 || (willPurge && this.#checkpointStale)) await this.#publish(judge);
    if (willPurge) await (takesTooMuch ? this.#reader.purgeAll() : this.#reader.purgeSuperseded());
  }

  #askProducers(judge: Judge): void {
    const { bus } = this.#context;
    const types = judge.wantedVersions();
    if (types.length > 0) askProducer(bus, judge.cluster, LIVE_PRODUCER, { kind: "want-versions", types });
    for (const [producer, masks] of judge.wantedMasks()) {
      askProducer(bus, judge.cluster, producer, { kind: "adopt-masks", masks });
    }
  }
}

function startOf(delivery: Delivery): number {
  const first = delivery.kind === "hole" ? undefined : delivery.observations[0];
  return Math.min(first?.at ?? Infinity, delivery.storedAt);
}

function completesListing(delivery: Delivery): boolean {
  if (delivery.kind === "hole" || delivery.producer !== LIVE_PRODUCER) return false;
  return delivery.observations.some(({ kind }) => kind === "epoch-complete");
}

/** Asking at once after these spares an application the wait for the next tick. */
function mayCallForRequests({ kind }: { readonly kind: string }): boolean {
  return kind === "application-defined" || kind === "kinds-discovered" || kind === "rules";
}
