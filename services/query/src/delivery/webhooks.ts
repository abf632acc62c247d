import { isDeepStrictEqual } from "node:util";
import type { WebhookConfig } from "@driftline/model";
import { Wakeup } from "@driftline/service";
import { postAlerts } from "../alerts/alertmanager.ts";
import { withWebhookLease } from "./lease.ts";
import type { SenderContext } from "./sender-context.ts";
import { keepTrying } from "./task.ts";
import { enrolWebhook, sendEvents } from "./webhook-sender.ts";

/** Keeps one sender running for each configured webhook, while this replica has the lease. */
export function startWebhooks(context: Omit<SenderContext, "maySend">) {
  const { feed, logger } = context;
  const stopping = new AbortController();
  const reconfigured = new Wakeup();
  let wanted: readonly WebhookConfig[] = [];

  const leading = withWebhookLease(context.reader().db, stopping.signal, async (signal, maySend) => {
    signal.addEventListener("abort", () => reconfigured.notify());
    const senders = new Map<string, ReturnType<typeof startSender>>();
    while (!signal.aborted) {
      for (const [name, sender] of senders) {
        if (wanted.some((webhook) => isDeepStrictEqual(webhook, sender.webhook))) continue;
        await sender.stop();
        senders.delete(name);
      }
      for (const webhook of wanted) {
        if (!senders.has(webhook.name)) senders.set(webhook.name, startSender({ ...context, maySend }, webhook));
      }
      await reconfigured.wait();
    }
    await Promise.all([...senders.values()].map((sender) => sender.stop()));
  });

  return {
    reconfigure(webhooks: readonly WebhookConfig[]): void {
      wanted = webhooks;
      reconfigured.notify();
      // Without waiting for the lease, or a new webhook would miss the events that come first.
      void keepTrying(logger, "enrolling webhooks", stopping.signal, async () => {
        for (const { name, format } of webhooks) if (format !== "alertmanager") await enrolWebhook(feed, name);
      });
    },
    stop(): Promise<void> {
      stopping.abort();
      return leading;
    },
  };
}

function startSender(context: SenderContext, webhook: WebhookConfig) {
  const stopping = new AbortController();
  const { signal } = stopping;
  const send = webhook.format === "alertmanager" ? postAlerts : sendEvents;
  const doing = `sending to the webhook ${webhook.name}`;
  const running = keepTrying(context.logger, doing, signal, () => send(context, webhook, signal));
  return {
    webhook,
    stop(): Promise<void> {
      stopping.abort();
      return running;
    },
  };
}
