import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { idParameter } from "@driftline/api";
import { badParameter, Refusal } from "@driftline/service";
import type { FastifyReply } from "fastify";
import type { Caller, Gate } from "../access/gate.ts";
import type { Viewer } from "../access/viewer.ts";
import type { FeedEvent } from "../events/event-feed.ts";
import type { Outbox } from "../events/outbox.ts";
import type { Query } from "../read/reader.ts";

export interface Subscription {
  readonly request: Caller;
  readonly reply: FastifyReply;
  readonly viewer: Viewer;
  readonly filter: Omit<Query<"streamEvents">, "after">;
  /** The last event that the subscriber has, if it is resuming, and the parameter that said so. */
  readonly start: { readonly id: number | undefined; readonly parameter: string };
}

/** The header `Last-Event-ID` outranks the parameter `after`. */
export function startOf(header: string | string[] | undefined, after: number | undefined): Subscription["start"] {
  if (!header) return { parameter: "after", id: after };
  const parsed = idParameter.safeParse(header);
  if (!parsed.success) throw badParameter("Last-Event-ID", "it must be the id of an event, which is a whole number");
  return { parameter: "Last-Event-ID", id: parsed.data };
}

export interface StreamTimes {
  readonly heartbeatMs: number;
  /** A subscriber that takes nothing for this long is cut off. It can resume. */
  readonly stallMs: number;
}

interface Stream extends Subscription {
  readonly ending: AbortController;
  /** The last event that was looked at. */
  position: number;
}

const EVENTS_AT_ONCE = 200;
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Server-sent events. Each subscriber reads the outbox at its own pace, so a slow one costs neither time nor memory. */
export class EventStreams {
  readonly #outbox: Outbox;
  readonly #gate: Gate;
  readonly #stallMs: number;
  readonly #streams = new Set<Stream>();
  readonly #heartbeat: NodeJS.Timeout;

  constructor(
    outbox: Outbox,
    gate: Gate,
    { heartbeatMs, stallMs }: StreamTimes = { heartbeatMs: 10_000, stallMs: 30_000 },
  ) {
    this.#outbox = outbox;
    this.#gate = gate;
    this.#stallMs = stallMs;
    this.#heartbeat = setInterval(() => this.#beat(), heartbeatMs).unref();
  }

  get size(): number {
    return this.#streams.size;
  }

  /** Resolves once the headers are sent. */
  async open(subscription: Subscription): Promise<void> {
    const position = await this.#positionOf(subscription);
    const { maxSubscribers } = this.#gate;
    if (this.#streams.size >= maxSubscribers) {
      throw new Refusal(429, `This server has its limit of ${maxSubscribers} subscribers.`, { retryAfterSeconds: 10 });
    }
    const { reply, viewer } = subscription;
    const stream: Stream = { ...subscription, ending: new AbortController(), position };
    const response = reply.hijack().raw;
    if (response.destroyed) return;
    this.#streams.add(stream);
    response.once("close", () => stream.ending.abort());
    response.writeHead(200, {
      "content-type": "text/event-stream; charset=utf-8",
      "cache-control": "no-store, no-transform",
      "x-content-type-options": "nosniff",
      "x-accel-buffering": "no",
    });
    // An id with no data is no event, but tells the client where to resume.
    response.write(`retry: 2000\nid: ${position}\n\n`);

    const lifeMs = (viewer.identity?.expiresAt ?? Infinity) - Date.now();
    const expiry = lifeMs > MAX_TIMER_MS ? undefined : setTimeout(() => stream.ending.abort(), lifeMs);
    // The configuration may have been reloaded since the request was admitted.
    void this.#review(stream)
      .then(() => this.#pump(stream, response))
      .then(
        () => response.end(),
        () => response.destroy(),
      )
      .finally(() => {
        clearTimeout(expiry);
        this.#streams.delete(stream);
      });
  }

  /** Ends each stream whose token has been revoked, or has other scopes now. */
  reviewAll(): void {
    for (const stream of this.#streams) void this.#review(stream);
  }

  close(): void {
    clearInterval(this.#heartbeat);
    for (const { ending } of this.#streams) ending.abort();
  }

  async #review({ request, viewer, ending }: Stream): Promise<void> {
    if (!(await this.#gate.stillAdmits(request, viewer))) ending.abort();
  }

  async #positionOf({ start: { id, parameter } }: Subscription): Promise<number> {
    const { first, last } = await this.#outbox.bounds();
    if (id === undefined) return last;
    const gone = (why: string): Refusal =>
      new Refusal(410, `${parameter}: ${why}. Read the present state from the API, and subscribe anew.`, { parameter });
    if (id > last) throw gone(`there is no such event; the latest is ${last}`);
    if (id < first - 1) throw gone(`it is from before the retention window, which begins at ${first}`);
    return id;
  }

  async #pump(stream: Stream, response: ServerResponse): Promise<void> {
    const { signal } = stream.ending;
    for (;;) {
      await this.#outbox.wait(stream.position, signal);
      const events = signal.aborted ? [] : await this.#outbox.read(stream.position, EVENTS_AT_ONCE);
      if (signal.aborted || (events[0]?.id !== stream.position + 1 && (await this.#isOvertaken(stream)))) return;
      let frames = "";
      for (const event of events) if (isWanted(stream, event)) frames += `id: ${event.id}\ndata: ${event.json}\n\n`;
      stream.position = events.at(-1)?.id ?? stream.position;
      if (frames !== "" && !response.write(frames)) await this.#drained(stream, response);
    }
  }

  /** Whether pruning has taken events that it has not had. It learns that when it resumes. */
  async #isOvertaken({ position }: Stream): Promise<boolean> {
    return position < (await this.#outbox.bounds()).first - 1;
  }

  async #drained({ ending }: Stream, response: ServerResponse): Promise<void> {
    const stall = setTimeout(() => ending.abort(), this.#stallMs);
    await once(response, "drain", { signal: ending.signal }).finally(() => clearTimeout(stall));
  }

  #beat(): void {
    for (const stream of this.#streams) {
      const { reply, position, viewer } = stream;
      if (viewer.identity?.isSession) void this.#review(stream);
      if (!reply.raw.writableNeedDrain && !reply.raw.writableEnded) reply.raw.write(`: heartbeat\nid: ${position}\n\n`);
    }
  }
}

function isWanted({ viewer, filter }: Subscription, event: FeedEvent): boolean {
  return (
    (filter.cluster === undefined || filter.cluster === event.cluster) &&
    (filter.application === undefined || filter.application === event.application) &&
    (filter.type === undefined || filter.type.includes(event.type)) &&
    isVisible(viewer, event)
  );
}

/** An event with no application is about the cluster itself, or about an object that belongs to none. */
function isVisible(viewer: Viewer, { type, cluster, application }: FeedEvent): boolean {
  if (application !== null) return viewer.seesApplication(cluster, application);
  return type === "driftline.cluster.changed" ? viewer.seesCluster(cluster) : viewer.seesAllOf(cluster);
}
