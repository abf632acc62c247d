import { counter, gauge, type Registry } from "@driftline/service";

export interface Metrics {
  readonly clusters: { inc(): void; dec(): void };
  readonly observations: { inc(count: number): void };
  readonly holes: { inc(): void };
}

export function createMetrics(registry: Registry): Metrics {
  return {
    clusters: gauge(registry, { name: "driftline_reconciler_clusters", help: "Clusters that this reconciler holds." }),
    observations: counter(registry, {
      name: "driftline_reconciler_observations_total",
      help: "Observations folded, replayed ones too.",
    }),
    holes: counter(registry, {
      name: "driftline_reconciler_holes_total",
      help: "Times that a producer's observations were found lost, and it was asked to list again.",
    }),
  };
}
