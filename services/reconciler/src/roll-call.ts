import { HEARTBEAT_INTERVAL_MS, LIVE_PRODUCER, type Observation } from "@driftline/model";

/** Every living producer has spoken by then. */
const SHORTEST_MS = HEARTBEAT_INTERVAL_MS + 1_000;
const LONGEST_MS = 4 * HEARTBEAT_INTERVAL_MS;

const HOLE_REASON = "some observations were lost on their way, and it is being read again";

/**
 * Says what holes in the log mean for a cluster's sight. A hole in the live producer's numbering loses it until the
 * next epoch. If a producer's whole statement is lost, so may be that of others, which the fold has never heard of. It
 * would then take their objects for nobody's. So the cluster is kept out of sight until all have had time to speak, and
 * those that did have stated their applications.
 */
export class RollCall {
  /** By producer: whether it has ever completed an epoch. */
  readonly #stated = new Map<string, boolean>();
  #open: { since: number | undefined; completionWithheld: boolean } | undefined;
  /** The truth about the live producer, whatever the fold has been told. */
  #listing = true;
  #lost = false;
  #heardAt: number | undefined;

  /** What to tell the fold, as from the live producer. */
  hole(producer: string): Observation[] {
    const inSight = this.#open === undefined && !this.#listing && !this.#lost;
    const statementLost = !this.#stated.get(producer);
    if (statementLost) {
      this.#stated.set(producer, false);
      this.#open ??= { since: this.#heardAt, completionWithheld: false };
    }
    if (producer === LIVE_PRODUCER) this.#lost = true;
    const at = this.#heardAt;
    const losesSight = inSight && at !== undefined && (statementLost || producer === LIVE_PRODUCER);
    return losesSight ? [{ kind: "sight-lost", since: at, at, reason: HOLE_REASON }] : [];
  }

  /** Whether the fold may be told of it now. */
  admit(producer: string, { kind, at }: Observation): boolean {
    if (kind === "epoch-complete" || !this.#stated.has(producer)) this.#stated.set(producer, kind === "epoch-complete");
    if (producer !== LIVE_PRODUCER) return true;
    this.#heardAt = at;
    if (kind === "epoch-began" || kind === "epoch-complete") this.#listing = kind === "epoch-began";
    const regains = kind === "epoch-complete" || kind === "sight-regained";
    if (regains || kind === "sight-lost") this.#lost = !regains;
    if (this.#open === undefined) return true;
    this.#open.since ??= at;
    this.#open.completionWithheld ||= kind === "epoch-complete";
    return !regains;
  }

  /** What gives the fold its sight back, once that is due. It goes by the log's clock, so that a replay does the same. */
  close(liveSilentMs: number): Observation[] {
    if (this.#open?.since === undefined || this.#heardAt === undefined || this.#listing || this.#lost) return [];
    const { since, completionWithheld } = this.#open;
    const allStated = [...this.#stated.values()].every(Boolean);
    if (this.#heardAt + liveSilentMs - since < (allStated ? SHORTEST_MS : LONGEST_MS)) return [];
    this.#open = undefined;
    return [{ kind: completionWithheld ? "epoch-complete" : "sight-regained", at: this.#heardAt }];
  }
}
