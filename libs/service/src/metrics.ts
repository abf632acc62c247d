import {
  AggregatorRegistry,
  Counter,
  type CounterConfiguration,
  collectDefaultMetrics,
  Gauge,
  type GaugeConfiguration,
  Histogram,
  type HistogramConfiguration,
  Registry,
} from "prom-client";

export type { Registry };

/** A registry's figures, as they pass between threads. */
export type MetricsSample = Awaited<ReturnType<Registry["getMetricsAsJSON"]>>;

class SummingRegistry extends Registry {
  readonly #sampleThread: () => Promise<MetricsSample>;

  constructor(sampleThread: () => Promise<MetricsSample>) {
    super();
    this.#sampleThread = sampleThread;
  }

  override async metrics(): Promise<string> {
    return AggregatorRegistry.aggregate(await Promise.all([this.getMetricsAsJSON(), this.#sampleThread()])).metrics();
  }
}

/** For a second thread, whose figures the process's registry adds to its own. */
export function createThreadRegistry(): Registry {
  return new Registry();
}

/** A registry with the process's own CPU, memory and heap figures. */
export function createRegistry(sampleThread?: () => Promise<MetricsSample>): Registry {
  const registry = sampleThread ? new SummingRegistry(sampleThread) : new Registry();
  // The default samples the event loop every 10 ms, which is most of an idle process's CPU time.
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 1_000 });
  return registry;
}

// Services that share a process share a registry, so each of these gives the metric of that name if there is one.

export function counter<Label extends string>(registry: Registry, config: CounterConfiguration<Label>): Counter<Label> {
  const known = registry.getSingleMetric<Label>(config.name);
  return known instanceof Counter ? known : new Counter({ ...config, registers: [registry] });
}

export function gauge<Label extends string>(registry: Registry, config: GaugeConfiguration<Label>): Gauge<Label> {
  const known = registry.getSingleMetric<Label>(config.name);
  return known instanceof Gauge ? known : new Gauge({ ...config, registers: [registry] });
}

export function histogram<Label extends string>(
  registry: Registry,
  config: HistogramConfiguration<Label>,
): Histogram<Label> {
  const known = registry.getSingleMetric<Label>(config.name);
  return known instanceof Histogram ? known : new Histogram({ ...config, registers: [registry] });
}
