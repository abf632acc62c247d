import type { Checkpoint, Delivery, Progress } from "@driftline/bus";
import { type GroupVersionKind, LIVE_PRODUCER, type Observation } from "@driftline/model";
import type { Jq } from "@driftline/rules";
import { steadyNow } from "@driftline/service";
import { ClusterFold, type Steps } from "@driftline/verdict";

/** A time that is further ahead of both NATS' clock and this process's comes from a wrong clock. */
const CLOCK_TOLERANCE_MS = 10_000;

/** Told of an observation that the fold threw on. */
export type OnFailure = (error: unknown, observation: Observation) => void;

/** A cluster's fold, and how far it has got with each producer. */
export class Judge {
  readonly cluster: string;
  readonly #fold: ClusterFold;
  readonly #progress = new Map<string, Progress>();

  /** `startedAt` is the time of the first observation to come, or the present if there is none. */
  constructor(cluster: string, jq: Jq, startedAt: number) {
    this.cluster = cluster;
    this.#fold = new ClusterFold(cluster, jq, { startedAt });
    this.#progress.set(LIVE_PRODUCER, { producer: LIVE_PRODUCER, epoch: 0, sequence: 0, silentMs: 0 });
  }

  get checkpoint(): Checkpoint {
    return [...this.#progress.values()];
  }

  *take(delivery: Delivery, onFailure: OnFailure): Steps {
    const { producer, mark, storedAt } = delivery;
    const latest = Math.max(storedAt, steadyNow()) + CLOCK_TOLERANCE_MS;
    if (this.#fold.now > latest) this.#fold.turnBack(storedAt);
    this.#progress.set(producer, { producer, ...mark, silentMs: 0 });
    if (delivery.kind === "hole") return yield* this.#fold.hole(producer);
    for (const observation of delivery.observations) {
      try {
        yield* this.#fold.observe(producer, observation.at > latest ? { ...observation, at: storedAt } : observation);
      } catch (error) {
        onFailure(error, observation);
      }
    }
  }

  /**
   * That much time has gone by, and nothing is left to read. A producer that spoke within it is silent only since then:
   * silence moves the cluster's time on, so counting more would date later changes in the future.
   */
  *wait(ms: number, msSinceHeard: (producer: string) => number = () => ms): Steps {
    for (const progress of this.checkpoint) {
      const silentMs = progress.silentMs + Math.floor(Math.min(ms, msSinceHeard(progress.producer)));
      yield* this.#silence(progress, silentMs);
    }
  }

  /** Silences are in no log, so a replay ends by bringing them back. */
  *resume(checkpoint: Checkpoint): Steps {
    for (const { producer, silentMs } of checkpoint) {
      const progress = this.#progress.get(producer);
      if (progress !== undefined) yield* this.#silence(progress, silentMs);
    }
  }

  restate(): Steps {
    return this.#fold.restate();
  }

  wantedVersions(): readonly GroupVersionKind[] {
    return this.#fold.wantedVersions();
  }

  wantedMasks(): ReturnType<ClusterFold["wantedMasks"]> {
    return this.#fold.wantedMasks();
  }

  *#silence(progress: Progress, silentMs: number): Steps {
    this.#progress.set(progress.producer, { ...progress, silentMs });
    yield* this.#fold.silent(progress.producer, silentMs);
  }
}
