import { Bus, ClusterShare, type NatsSettings } from "@driftline/bus";
import { loadJq } from "@driftline/rules";
import type { Logger, Registry, RunningService } from "@driftline/service";
import { createMetrics } from "./metrics.ts";
import { reconcileCluster } from "./partition.ts";
import { Turns } from "./turns.ts";

export interface ReconcilerOptions {
  readonly nats: NatsSettings;
  readonly logger: Logger;
  readonly registry: Registry;
}

/** Folds the observations of its share of the clusters into findings. It returns at once, and waits for NATS. */
export async function startReconciler({ nats, logger, registry }: ReconcilerOptions): Promise<RunningService> {
  const metrics = createMetrics(registry);
  const turns = new Turns();
  const bus = new Bus({ settings: nats, logger, registry, role: "reconciler" });
  // Collectors wait for the streams, which the bus makes meanwhile.
  const jq = await loadJq();
  const share: ClusterShare = new ClusterShare(bus, "reconciler", (token, signal) =>
    reconcileCluster({ bus, jq, metrics, turns, pressure: () => share.pressure }, token, signal),
  );
  return {
    ready: () => share.ready,
    async stop(): Promise<void> {
      await share.stop();
      await bus.close();
    },
  };
}
