import type { Checkpoint, Delivery, Progress } from "@driftline/bus";
import { type Finding, type GroupVersionKind, LIVE_PRODUCER, type Observation } from "@driftline/model";
import type { Jq } from "@driftline/rules";
import { ClusterFold } from "@driftline/verdict";

/** Told of an observation that the fold threw on. */
export type OnFailure = (error: unknown, observation: Observation) => void;

const HOLE_REASON = "Some observations were lost on their way; the cluster is being listed again.";

/** A cluster's fold, and how far it has got with each producer. */
export class Judge {
  readonly cluster: string;
  readonly #fold: ClusterFold;
  readonly #progress = new Map<string, Progress>();
  #lastLiveAt: number | undefined;

  /** `startedAt` is the time of the first observation to come, or the present if there is none. */
  constructor(cluster: string, jq: Jq, startedAt: number) {
    this.cluster = cluster;
    this.#fold = new ClusterFold(cluster, jq);
    // The fold reads no clock. This gives it a time from which to count the silence of a collector that never speaks.
    this.#fold.observe(LIVE_PRODUCER, { kind: "heartbeat", at: startedAt });
    this.#progress.set(LIVE_PRODUCER, { producer: LIVE_PRODUCER, epoch: 0, sequence: 0, silentMs: 0 });
  }

  get checkpoint(): Checkpoint {
    return [...this.#progress.values()];
  }

  take(delivery: Delivery, onFailure: OnFailure): Finding[] {
    const { producer, mark } = delivery;
    this.#progress.set(producer, { producer, ...mark, silentMs: 0 });
    const observations = delivery.kind === "hole" ? this.#observeHole(producer) : delivery.observations;
    if (producer === LIVE_PRODUCER) this.#lastLiveAt = observations.at(-1)?.at ?? this.#lastLiveAt;
    return observations.flatMap((observation) => {
      try {
        return this.#fold.observe(producer, observation);
      } catch (error) {
        onFailure(error, observation);
        return [];
      }
    });
  }

  /** That much time has gone by with nothing left to read. */
  wait(ms: number): Finding[] {
    return this.checkpoint.flatMap((progress) => this.#silence(progress, progress.silentMs + ms));
  }

  /** Silences are in no log, so a replay ends by bringing them back. */
  resume(checkpoint: Checkpoint): void {
    for (const { producer, silentMs } of checkpoint) {
      const progress = this.#progress.get(producer);
      if (progress !== undefined) this.#silence(progress, silentMs);
    }
  }

  restate(): Iterable<Finding> {
    return this.#fold.restate();
  }

  wantedVersions(): readonly GroupVersionKind[] {
    return this.#fold.wantedVersions();
  }

  #silence(progress: Progress, silentMs: number): Finding[] {
    this.#progress.set(progress.producer, { ...progress, silentMs });
    return this.#fold.silent(progress.producer, silentMs);
  }

  /** A producer of applications just falls silent until its next epoch. A cluster never seen has no sight to lose. */
  #observeHole(producer: string): readonly Observation[] {
    const at = this.#lastLiveAt;
    if (producer !== LIVE_PRODUCER || at === undefined) return [];
    return [{ kind: "sight-lost", since: at, at, reason: HOLE_REASON }];
  }
}
