import { Traffic } from "@driftline/service";

/** Each message costs every service after it more than a change does, so under load changes gather for this long. */
const BUSY_CLUSTER_MS = 200;
/** Many clusters, none of them busy, can still come to more messages than one process should send. */
const BUSY_PROCESS_MS = 1_000;
const PROCESS_MESSAGES_A_SECOND = 100;

export function processTraffic(): Traffic {
  return new Traffic(PROCESS_MESSAGES_A_SECOND);
}

/** How long one cluster's changes are left to gather before they are sent. */
export class GatherTime {
  readonly #changes = new Traffic();
  readonly #messages: Traffic;

  /** `messages` is shared by all the clusters of a process. */
  constructor(messages: Traffic) {
    this.#messages = messages;
  }

  noteChange(now: number): void {
    this.#changes.count(1, now);
  }

  /** For a message that begins with the change that was last noted. */
  forMessage(now: number): number {
    this.#messages.count(1, now);
    if (this.#messages.busy) return BUSY_PROCESS_MS;
    return this.#changes.busy ? BUSY_CLUSTER_MS : 0;
  }
}
