import { lead } from "@driftline/bus";
import type { WebhookConfig } from "@driftline/model";
import { relayToNats } from "./nats-relay.ts";
import type { SenderContext } from "./sender-context.ts";
import { keepTrying } from "./task.ts";

export interface DeliveryOptions extends Omit<SenderContext, "maySend"> {
  readonly webhooks: readonly WebhookConfig[];
}

export interface Delivery {
  /** A webhook keeps its place in the events for as long as it keeps its name. */
  reconfigure(webhooks: readonly WebhookConfig[]): void;
  stop(): Promise<void>;
}

/** Sends the outbox's events to NATS and to each webhook, each at its own pace and from one replica at a time. */
export function startDelivery(options: DeliveryOptions): Delivery {
  const { feed, bus, logger } = options;
  const relay = lead(bus, "query", "delivery", (signal) =>
    keepTrying(logger, "relaying events to NATS", signal, () => relayToNats(feed, bus, signal)),
  );
  let webhooks: Promise<Delivery> | undefined;

  function reconfigure(wanted: readonly WebhookConfig[]): void {
    // With none, there is no lease to keep and no HTTP client to load.
    if (wanted.length > 0) webhooks ??= import("./webhooks.ts").then(({ startWebhooks }) => startWebhooks(options));
    void webhooks?.then((running) => running.reconfigure(wanted));
  }

  reconfigure(options.webhooks);
  return {
    reconfigure,
    async stop(): Promise<void> {
      await Promise.all([relay.stop(), webhooks?.then((running) => running.stop())]);
    },
  };
}
