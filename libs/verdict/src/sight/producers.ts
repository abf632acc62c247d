import { HEARTBEAT_INTERVAL_MS, LIVE_PRODUCER } from "@driftline/model";
import type { Application } from "../state/application.ts";
import { clusterOutOfSight } from "./grace.ts";
import { CLEAR, Sight, type Visibility } from "./sight.ts";

/** Every living producer has spoken by then. */
const SHORTEST_WAIT_MS = HEARTBEAT_INTERVAL_MS + 1_000;
const LONGEST_WAIT_MS = 4 * HEARTBEAT_INTERVAL_MS;

/** All that report on one cluster, and whether each is in sight. */
export class Producers {
  readonly live: Sight;
  readonly #definers = new Map<string, Sight>();
  /** Since when the cluster waits for producers that it may never have heard of. */
  #waitingSince: number | undefined;

  constructor(startedAt: number | undefined) {
    this.live = new Sight(startedAt);
  }

  names(): string[] {
    return [LIVE_PRODUCER, ...this.#definers.keys()];
  }

  sightOf(producer: string): Sight {
    if (producer === LIVE_PRODUCER) return this.live;
    const sight = this.#definers.get(producer) ?? new Sight();
    this.#definers.set(producer, sight);
    return sight;
  }

  /** Whether every application has been told of, so that an object in none is truly in none. */
  get applicationsKnown(): boolean {
    return [...this.#definers.values()].every(({ established }) => established);
  }

  /** Changes a producer's sight. Returns which applications that bears on: all, those that it defines, or none. */
  update(producer: string, change: (sight: Sight) => void): "all" | "own" | "none" {
    const sight = this.sightOf(producer);
    const [own, live, wasSilent] = [sight.visibility(), this.live.visibility(), sight.silent];
    change(sight);
    this.#stopWaitingIfDue();
    if (differs(live, this.live.visibility())) return "all";
    if (wasSilent === sight.silent && !differs(own, sight.visibility())) return "none";
    return sight === this.live ? "all" : "own";
  }

  noteHole(sight: Sight): void {
    if (sight === this.live) sight.noteHole();
    this.noteLoss(sight);
  }

  /**
   * If a producer's whole statement is lost, so may be that of others, whose objects would then be taken for nobody's.
   * So the cluster stays out of sight until all have had time to speak, and those that did have stated everything.
   */
  noteLoss(sight: Sight): void {
    if (sight.established) return;
    this.#waitingSince ??= this.live.now;
    this.live.withhold(true);
  }

  turnBack(to: number): void {
    for (const sight of [this.live, ...this.#definers.values()]) sight.turnBack(to);
    this.#waitingSince &&= Math.min(this.#waitingSince, to);
  }

  /** Whether the application can be judged: both its cluster and its source must be in sight. */
  visibilityOf({ offer }: Application, cluster: string): Visibility {
    const live = this.live.visibility();
    const definer = this.sightOf(offer.producer);
    const source = offer.epoch === definer.epoch && !definer.silent ? CLEAR : definer.visibility();
    if (source.kind === "blind" && live.kind !== "blind") {
      return { kind: "blind", reason: `Its source is out of sight: ${source.reason}` };
    }
    if (live.kind === "clear") return source;
    return { kind: live.kind, reason: clusterOutOfSight(cluster, live.reason) };
  }

  /** It goes by the log's clock, so that a replay does the same. */
  #stopWaitingIfDue(): void {
    if (this.#waitingSince === undefined || !this.live.isCurrent) return;
    if (this.live.now - this.#waitingSince < (this.applicationsKnown ? SHORTEST_WAIT_MS : LONGEST_WAIT_MS)) return;
    this.#waitingSince = undefined;
    this.live.withhold(false);
  }
}

function differs(before: Visibility, after: Visibility): boolean {
  return before.kind === "blind" && after.kind === "blind"
    ? before.reason !== after.reason
    : before.kind !== after.kind;
}
