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
  // They go one at a time until one is new, as its sequence tells where the stream ends.
  for (const [at, { subject, data, id }] of events.entries()) {
    const { sequence, isRepeat } = await bus.store(subject, data, { id });
    if (sequence === NOT_STORED) await bus.append(subject, data);
    else if (!isRepeat) return appendAfter(bus, sequence, events.slice(at + 1));
  }
}

/** Sends all at once. Each names its place, so that none overtakes one that is lost as a cluster changes its leader. */
async function appendAfter(bus: Bus, end: number, events: readonly EventMessage[]): Promise<void> {
  const sequences = await Promise.all(
    events.map(({ subject, data, id }, at) => bus.append(subject, data, { id, streamEnd: end + at })),
  );
  if (sequences.includes(NOT_STORED)) throw new Error("NATS took a new event for a repeat");
}
