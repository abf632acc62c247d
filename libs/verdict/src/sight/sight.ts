import { HEARTBEAT_INTERVAL_MS, type Observation } from "@driftline/model";
import { GRACE_MS } from "./grace.ts";

const SILENCE_MS = 3 * HEARTBEAT_INTERVAL_MS;
const HOLE_REASON = "some observations were lost on their way, and it is being read again";

/** `held`: nothing is judged, and the last verdicts stand. `blind`: they stand no longer. */
export type Visibility = { readonly kind: "clear" } | { readonly kind: "held" | "blind"; readonly reason: string };

export const CLEAR: Visibility = { kind: "clear" };

/** Whether what one producer has said is still the whole truth. */
export class Sight {
  /** Counts the producer's epochs. What was last stated in an earlier one is gone once this one completes. */
  epoch = 0;
  /** Whether it has ever been in sight. */
  established = false;
  #listing = true;
  #lost: string | undefined;
  #hasHole = false;
  #isWithheld = false;
  #quietFor = 0;
  #heardAt: number | undefined;
  #since: number | undefined;
  /** Up to when it has told all, by its own clock. That trails the cluster's time while it sends a backlog. */
  #toldUntil = Infinity;

  /** With `startedAt`, a producer that never speaks is silent from then on. */
  constructor(startedAt?: number) {
    this.#heardAt = startedAt;
  }

  get complete(): boolean {
    return !this.#listing;
  }

  /** Whether it is in sight by its own account. */
  get isCurrent(): boolean {
    return !this.#listing && !this.#hasHole && this.#lost === undefined;
  }

  get silent(): boolean {
    return this.#quietFor >= SILENCE_MS;
  }

  /** When it was last known to be in sight, while it is not. */
  get since(): number | undefined {
    return this.established && this.#since !== undefined ? Math.min(this.#since, this.#toldUntil) : undefined;
  }

  /** The producer's own time, as far as it can be told. */
  get now(): number {
    return (this.#heardAt ?? 0) + this.#quietFor;
  }

  /** `at` is the cluster's time, which stands in for that of a producer whose clock is behind. */
  observe(observation: Observation, at: number): void {
    this.#quietFor = 0;
    if (observation.kind === "epoch-began") {
      this.epoch++;
      this.#listing = true;
    } else if (observation.kind === "epoch-complete") {
      this.#listing = false;
      this.#hasHole = false;
      this.#lost = undefined;
    } else if (observation.kind === "sight-lost") {
      if (this.isCurrent) this.#toldUntil = observation.since;
      this.#lost = observation.reason;
      this.#since ??= Math.min(observation.since, at);
    } else if (observation.kind === "sight-regained") {
      this.#lost = undefined;
    } else if (observation.kind === "cluster-retired") {
      this.#lost = "it has been retired";
    }
    if (this.isCurrent) this.#toldUntil = observation.at;
    this.#heardAt ??= at;
    this.#reconsider();
    this.#heardAt = at;
  }

  noteSilence(forMs: number): void {
    this.#quietFor = forMs;
    this.#reconsider();
  }

  turnBack(to: number): void {
    this.#heardAt &&= Math.min(this.#heardAt, to - this.#quietFor);
    this.#since &&= Math.min(this.#since, to - this.#quietFor);
  }

  /** Some of its observations are lost, which only its next epoch makes up for. */
  noteHole(): void {
    this.#hasHole = true;
    this.#reconsider();
  }

  /** Keeps it out of sight whatever it says itself, or ends that. */
  withhold(isWithheld: boolean): void {
    this.#isWithheld = isWithheld;
    this.#reconsider();
  }

  visibility(): Visibility {
    const reason = this.#reason();
    if (reason === undefined) return CLEAR;
    const nothingToStand = !this.established && this.#lost !== undefined;
    const overdue = this.now - (this.#since ?? this.now) >= GRACE_MS;
    return { kind: nothingToStand || overdue ? "blind" : "held", reason };
  }

  #reconsider(): void {
    const inSight = this.#reason() === undefined;
    this.established ||= inSight;
    this.#since = inSight ? undefined : (this.#since ?? this.#heardAt);
  }

  #reason(): string | undefined {
    if (this.silent) return "its collector is silent";
    if (this.#lost !== undefined) return this.#lost;
    if (this.#hasHole || this.#isWithheld) return HOLE_REASON;
    if (!this.#listing) return undefined;
    return this.established ? "its collector restarted, or is listing it anew" : "it is being read";
  }
}
