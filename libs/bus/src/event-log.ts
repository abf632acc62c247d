import type { Bus } from "./bus.ts";

export interface EventMessage {
  readonly subject: string;
  /** The stream drops a repeat of it. */
  readonly id: string;
  readonly data: Uint8Array;
}

/** A cluster on 2.10 remembers the id of a message that it refused, and answers a repeat of it with this sequence. */
const NOT_STORED = 0;

/** Stores the events in order, and resolves once all are there. After a failure, call it again with the same events. */
export async function appendEvents(bus: Bus, events: readonly EventMessage[]): Promise<void> {
  // They go one at a time until one is new, as that one is then the stream's last.
  for (const [at, { subject, data, id }] of events.entries()) {
    const { sequence, isRepeat } = await bus.store(subject, data, { id });
    if (sequence === NOT_STORED) await bus.append(subject, data);
    else if (!isRepeat) return appendAfter(bus, id, events.slice(at + 1));
  }
}

/**
 * Sends all at once. Each names the one that it must follow, so none overtakes one that is lost, and the last one's
 * answer speaks for them all.
 */
async function appendAfter(bus: Bus, lastId: string, events: readonly EventMessage[]): Promise<void> {
  for (const [at, { subject, data, id }] of events.entries()) {
    const expectations = { id, previousId: events[at - 1]?.id ?? lastId };
    if (at < events.length - 1) bus.appendUnanswered(subject, data, expectations);
    else if ((await bus.append(subject, data, expectations)) === NOT_STORED)
      throw new Error("NATS took a new event for a repeat");
  }
}
