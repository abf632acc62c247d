import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { isoTime, subjectOf } from "@driftline/history";
import type { WebhookConfig } from "@driftline/model";
import { Backoff, sleep } from "@driftline/service";
import { attempt, retryDelay } from "../delivery/attempt.ts";
import type { SenderContext } from "../delivery/sender-context.ts";
import type { FailedRequest, Payload } from "../delivery/webhook-request.ts";
import { loadTopics, saveTopics } from "../delivery/webhook-state.ts";
import { waitForEvents } from "../events/event-feed.ts";
import { linkTo } from "./links.ts";
import { readOpenAlerts } from "./open-alerts.ts";
import type { Trouble } from "./read-troubles.ts";

/** As Alertmanager's API takes it, less its end. */
export interface Alert {
  readonly labels: Readonly<Record<string, string | undefined>>;
  readonly annotations: { readonly summary: string; readonly description?: string | undefined };
  readonly startsAt: string;
  readonly generatorURL: string;
}

/** An Alertmanager that restarts forgets its alerts, so all are posted again this often. */
const REPOST_MS = 15_000;
/** Alerts outlast an absence of Driftline that is shorter than this. */
const LIFETIME_MS = 15 * 60_000;
const MIN_PAUSE_MS = 1_000;
/** In a storm, reading what is open takes at most a fifth of the time. */
const PAUSE_PER_READ = 4;
const ALERTS_AT_ONCE = 500;

/** Keeps Alertmanager's alerts the same as what is open, until the signal is aborted. */
export async function postAlerts(context: SenderContext, webhook: WebhookConfig, signal: AbortSignal): Promise<void> {
  const { feed } = context;
  const { db } = context.reader();
  const consumer = `alertmanager:${webhook.name}`;
  // Stored, so that what ends while Driftline is away is resolved when it is back.
  let posted = await loadTopics<Alert>(db, consumer);
  let repostAt = 0;
  const backoff = new Backoff({ initialMs: MIN_PAUSE_MS, maxMs: REPOST_MS });

  while (!signal.aborted) {
    const head = await feed.head();
    const reader = context.reader();
    const { now } = reader;
    const open = await readOpenAlerts(reader, webhook);
    const pauseMs = Math.max(MIN_PAUSE_MS, PAUSE_PER_READ * (Date.now() - now));
    const firing = byLabels(
      open.filter(({ firesAt }) => firesAt <= now).map((one) => alertOf(one, context.pageUrl(), now)),
    );
    const begun = [...firing].filter(([key]) => !posted.has(key));
    const ended = [...posted].filter(([key]) => !firing.has(key));
    if (begun.length > 0)
      await saveTopics(db, consumer, new Map(begun.map(([key, alert]) => [key, withoutValues(alert)])));

    if (now >= repostAt || !isDeepStrictEqual(firing, posted)) {
      posted = new Map([...posted, ...firing]);
      const failure = await postAll(context, webhook, signal, [
        ...ended.map(([, alert]) => ({ ...alert, endsAt: isoTime(now) })),
        ...[...firing.values()].map((alert) => ({ ...alert, endsAt: isoTime(now + LIFETIME_MS) })),
      ]);
      if (failure !== undefined) {
        repostAt = 0;
        await sleep(retryDelay(failure, backoff), signal);
        continue;
      }
      backoff.reset();
      if (ended.length > 0) await saveTopics(db, consumer, new Map(ended.map(([key]) => [key, undefined])));
      [posted, repostAt] = [firing, now + REPOST_MS];
    }
    await sleep(pauseMs, signal);
    const wakeAt = open.reduce(
      (soonest, { firesAt }) => (firesAt > now ? Math.min(soonest, firesAt) : soonest),
      repostAt,
    );
    await waitForEvents(feed, head, wakeAt - Date.now(), signal);
  }
}

export function alertOf(trouble: Trouble, pageUrl: string, now: number): Alert {
  const { alertname, cluster, application, resource, path, severity, cause, since } = trouble;
  const { namespace, kind, name } = resource ?? {};
  const [headline, ...details] = trouble.lines;
  const where = application === undefined ? `Cluster ${cluster}` : `${application} on ${cluster}`;
  return {
    labels: { alertname, cluster, application, namespace: namespace || undefined, kind, name, path, severity, cause },
    annotations: { summary: `${where}: ${headline}`, description: details.join("\n") || undefined },
    // An alert that ends before it starts is refused, and the collector's clock may be ahead.
    startsAt: isoTime(Math.min(since, now)),
    generatorURL: linkTo(pageUrl, trouble),
  };
}

export function alertsPayload(alerts: readonly (Alert & { readonly endsAt: string })[]): Payload {
  return { id: randomUUID(), type: "application/json", body: JSON.stringify(alerts) };
}

function byLabels(alerts: readonly Alert[]): Map<string, Alert> {
  return new Map(alerts.map((alert) => [subjectOf(JSON.stringify(alert.labels)), alert]));
}

/** A mask that is added later must find every stored value, so none is stored here. */
function withoutValues(alert: Alert): Alert {
  return { ...alert, annotations: { summary: alert.annotations.summary } };
}

async function postAll(
  context: SenderContext,
  webhook: WebhookConfig,
  signal: AbortSignal,
  alerts: Parameters<typeof alertsPayload>[0],
): Promise<FailedRequest | undefined> {
  for (let at = 0; at < alerts.length; at += ALERTS_AT_ONCE) {
    const outcome = await attempt(context, webhook, alertsPayload(alerts.slice(at, at + ALERTS_AT_ONCE)), signal);
    // Alertmanager takes the sound alerts of a request that it refuses.
    if (outcome.kind === "failed") return outcome;
  }
  return undefined;
}
