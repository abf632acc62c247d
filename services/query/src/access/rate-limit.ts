const MINUTE_MS = 60_000;
const MAX_SENDERS = 50_000;

/** A token bucket for each sender, which holds a minute's worth of requests. */
export class RateLimit {
  /** When each sender's bucket will be full again. */
  readonly #fullAt = new Map<string, number>();

  /** Counts a request, and gives 0; or gives how many milliseconds the sender must wait. */
  take(sender: string, perMinute: number, now: number): number {
    const fullAt = Math.max(this.#fullAt.get(sender) ?? now, now) + MINUTE_MS / perMinute;
    if (fullAt - now > MINUTE_MS + 1) return fullAt - now - MINUTE_MS;
    // So many senders is an attack by address, and forgetting them is better than growing.
    if (this.#fullAt.size >= MAX_SENDERS) this.#fullAt.clear();
    this.#fullAt.set(sender, fullAt);
    return 0;
  }
}
