import { Traffic } from "@driftline/service";

const LONGEST_REST_MS = 80;
/** Under TCP's first window of 64 KiB. If a rest gathers more, the server may have had to wait. */
const FULL_READ_BYTES = 56 * 1024;

/** Has a busy watch read in batches, since waking for an event costs more than reading it. */
export class ReadPace {
  readonly #traffic = new Traffic();
  #restMs = LONGEST_REST_MS;

  /** Told of each read; gives the milliseconds to leave before the next. */
  restAfter(events: number, bytes: number, now: number): number {
    this.#traffic.count(events, now);
    // The rest shrinks fast and grows slowly, so that it is never what limits the watch.
    this.#restMs = bytes >= FULL_READ_BYTES ? this.#restMs / 2 : Math.min(this.#restMs * 1.1 + 0.1, LONGEST_REST_MS);
    return this.#traffic.busy ? Math.floor(this.#restMs) : 0;
  }
}
