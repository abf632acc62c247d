import { appendEvents, type Bus, type EventMessage, eventSubject, setAside } from "@driftline/bus";
import type { EventFeed, FeedEvent } from "../events/event-feed.ts";

const PAGE = 200;
const HEADER_BYTES = 128;
const CONSUMER = "nats";
/** Saving its place in the events late is safe, as it costs only a repeat. */
const SAVE_DELAY_MS = 2_000;

/** Copies the outbox to the events stream until the signal is aborted. */
export async function relayToNats(feed: EventFeed, bus: Bus, signal: AbortSignal): Promise<void> {
  let position = (await feed.loadCursor(CONSUMER)) ?? 0;
  let saved = position;
  let timer: NodeJS.Timeout | undefined;
  /** The next save makes up for one that fails. */
  async function save(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    const id = position;
    if (id === saved) return;
    try {
      await feed.saveCursor(CONSUMER, id);
      saved = id;
    } catch {}
  }

  try {
    while (!signal.aborted) {
      const events = await feed.read(position, PAGE);
      const last = events.at(-1);
      if (last === undefined) {
        await feed.wait(position, signal);
        continue;
      }
      await bus.persist("publishing events", signal, () => publish(bus, events));
      position = last.id;
      timer ??= setTimeout(save, SAVE_DELAY_MS);
    }
  } finally {
    await save();
  }
}

async function publish(bus: Bus, events: readonly FeedEvent[]): Promise<void> {
  const maxBytes = (bus.link().connection.info?.max_payload ?? Infinity) - HEADER_BYTES;
  const messages: EventMessage[] = [];
  for (const { id, at, type, cluster, application, json } of events) {
    const data = Buffer.from(json);
    if (data.length > maxBytes) {
      const error = `event ${id} is larger than NATS' max_payload`;
      await setAside(bus, { source: "events", origin: cluster, error, content: data });
      continue;
    }
    // With the time, as a database that was made anew gives out the same ids again.
    messages.push({ subject: eventSubject(type, cluster, application), id: `${id}-${at}`, data });
  }
  await appendEvents(bus, messages);
}
