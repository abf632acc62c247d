import { Traffic, Wakeup } from "@driftline/service";

/** Each message costs every service after it more than a change does, so under load changes gather for this long. */
const BUSY_CLUSTER_MS = 500;
/** Many clusters, none of them busy, can still come to more messages than one process should send. */
const BUSY_PROCESS_MS = 1_000;
const PROCESS_MESSAGES_A_SECOND = 100;

/** Holds back the changes of a process's clusters while it is under load, so that they travel together. */
export class Gathering {
  readonly #messages = new Traffic(PROCESS_MESSAGES_A_SECOND);
  readonly #waiting = new Map<Wakeup, string>();

  /** How long to gather a message that begins now. `changes` is its cluster's own traffic. */
  delayFor(changes: Traffic, now: number): number {
    this.#messages.count(1, now);
    if (this.#messages.busy) return BUSY_PROCESS_MS;
    return changes.busy ? BUSY_CLUSTER_MS : 0;
  }

  async wait(cluster: string, ms: number): Promise<void> {
    const wakeup = new Wakeup();
    this.#waiting.set(wakeup, cluster);
    await wakeup.wait(ms);
    this.#waiting.delete(wakeup);
  }

  /** Ends the waits of the cluster's producers. */
  hurry(cluster: string): void {
    for (const [wakeup, its] of this.#waiting) if (its === cluster) wakeup.notify();
  }
}
