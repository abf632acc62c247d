import { type Bus, setAside } from "@driftline/bus";
import type { WebhookConfig } from "@driftline/model";
import { matchesAnyGlob } from "@driftline/rules";
import { Backoff, counter, type Logger, type Registry, sleep } from "@driftline/service";
import type { EventFeed, FeedEvent } from "../events/event-feed.ts";
import { Cursor } from "./cursor.ts";
import { GraceQueue } from "./grace-queue.ts";
import { postEvent } from "./webhook-request.ts";

export interface Surroundings {
  readonly feed: EventFeed;
  readonly bus: Bus;
  readonly logger: Logger;
  readonly registry: Registry;
  /** False while another replica may have taken over. */
  readonly maySend: () => boolean;
}

const PAGE = 200;
/** With this many events waiting behind it, one that is held goes out before its time. */
const MAX_WAITING = 10_000;
const RETRY = { initialMs: 1_000, maxMs: 300_000 };
const MAX_REFUSALS = 3;
const LEASE_WAIT_MS = 250;

const DEFAULT_TYPES = {
  cloudevents: ["driftline.sync.*", "driftline.drift.*", "driftline.cluster.*"],
  // A channel does not want to hear of one edit twice.
  slack: ["driftline.sync.*", "driftline.cluster.*"],
};

/** A webhook that was never seen before starts with the events that come from now on. */
export async function enrolWebhook(feed: EventFeed, name: string): Promise<number> {
  const known = await feed.loadCursor(`webhook:${name}`);
  if (known !== undefined) return known;
  const head = await feed.head();
  await feed.saveCursor(`webhook-lookback:${name}`, head);
  await feed.saveCursor(`webhook:${name}`, head);
  return head;
}

/** Sends the webhook its events, one at a time and in order, until the signal is aborted. */
export async function sendWebhook(
  surroundings: Surroundings,
  webhook: WebhookConfig,
  signal: AbortSignal,
): Promise<void> {
  const { feed } = surroundings;
  const handled = await Cursor.load(feed, `webhook:${webhook.name}`, await enrolWebhook(feed, webhook.name));
  const lookback = await Cursor.load(feed, `webhook-lookback:${webhook.name}`, handled.id);
  const queue = new GraceQueue(webhook.graceMs);
  let read = Math.min(lookback.id, handled.id);
  try {
    while (!signal.aborted) {
      const { head } = queue;
      handled.advance(head === undefined ? read : head.event.id - 1);
      lookback.advance(queue.lookback(handled.id, Date.now()));

      if (head === undefined || (head.heldUntil !== undefined && queue.length < MAX_WAITING)) {
        const events = await feed.read(read, PAGE);
        for (const event of events.filter((candidate) => isInScope(webhook, candidate))) {
          queue.push(event, event.id > handled.id && isWanted(webhook, event), Date.now());
        }
        read = events.at(-1)?.id ?? read;
        if (events.length > 0) continue;
        const waitMs = head?.heldUntil === undefined ? Infinity : head.heldUntil - Date.now();
        if (head === undefined || waitMs > 0) {
          await waitForEvents(feed, read, waitMs, signal);
          continue;
        }
      }
      await deliver(surroundings, webhook, head.event, signal);
      queue.shift();
      handled.advance(head.event.id);
      await handled.save();
    }
  } finally {
    await handled.save();
    await lookback.save();
  }
}

/** An event about a whole cluster concerns every application on it. */
function isInScope({ clusters, applications }: WebhookConfig, { cluster, application }: FeedEvent): boolean {
  return matchesAnyGlob(clusters, cluster) && (application === null || matchesAnyGlob(applications, application));
}

function isWanted({ types, format }: WebhookConfig, { type }: FeedEvent): boolean {
  return matchesAnyGlob(types ?? DEFAULT_TYPES[format], type);
}

async function waitForEvents(feed: EventFeed, after: number, timeoutMs: number, signal: AbortSignal): Promise<void> {
  if (timeoutMs === Infinity) return feed.wait(after, signal);
  if (signal.aborted) return;
  const over = new AbortController();
  const end = (): void => over.abort();
  const timer = setTimeout(end, timeoutMs);
  signal.addEventListener("abort", end);
  await feed.wait(after, over.signal);
  signal.removeEventListener("abort", end);
  clearTimeout(timer);
}

/** Resolves once the event is accepted or set aside, and rejects only once the signal is aborted. */
async function deliver(
  { bus, logger, registry, maySend }: Surroundings,
  webhook: WebhookConfig,
  event: FeedEvent,
  signal: AbortSignal,
): Promise<void> {
  const attempts = counter(registry, {
    name: "driftline_webhook_attempts_total",
    help: "Requests to webhooks, by outcome: accepted, failed or refused.",
    labelNames: ["webhook", "outcome"],
  });
  const backoff = new Backoff(RETRY);
  for (let refusals = 0; ; ) {
    while (!maySend() && !signal.aborted) await sleep(LEASE_WAIT_MS, signal);
    signal.throwIfAborted();
    const outcome = await postEvent(webhook, event, signal);
    if (outcome.kind !== "accepted") signal.throwIfAborted();
    attempts.inc({ webhook: webhook.name, outcome: outcome.kind });
    if (outcome.kind === "accepted") return;
    if (outcome.kind === "refused" && ++refusals >= MAX_REFUSALS) {
      return setAside(bus, { source: "events", origin: webhook.name, error: outcome.cause, content: event.json });
    }
    const delayMs = Math.max(backoff.next(), Math.min(outcome.retryAfterMs ?? 0, RETRY.maxMs));
    logger.warn({ webhook: webhook.name, event: event.id, cause: outcome.cause, delayMs }, "a webhook failed");
    await sleep(delayMs, signal);
  }
}
