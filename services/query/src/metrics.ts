import { CLUSTER_STATES, RESOURCE_STATUSES, SYNC_STATUSES } from "@driftline/model";
import { counter, gauge, histogram, type Registry } from "@driftline/service";
import type { ClusterTotals } from "./read/clusters.ts";
import type { Commit } from "./store/writer.ts";

export interface Metrics {
  committed(commit: Commit): void;
  answered(route: string, status: number, seconds: number): void;
}

export interface MetricSources {
  readonly clusters: () => Promise<readonly ClusterTotals[]>;
  readonly subscribers: () => number;
}

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 60];

export function createMetrics(registry: Registry, sources: MetricSources): Metrics {
  registerFleetGauges(registry, sources);
  gauge(registry, {
    name: "driftline_subscribers",
    help: "Open event streams on this replica.",
    collect() {
      this.set(sources.subscribers());
    },
  });
  const findings = counter(registry, {
    name: "driftline_findings_applied_total",
    help: "Findings that this replica has applied.",
  });
  const entries = counter(registry, {
    name: "driftline_entries_recorded_total",
    help: "Entries that it has added to the record.",
  });
  const events = counter(registry, {
    name: "driftline_events_total",
    help: "Events that it has added to the outbox.",
    labelNames: ["type"],
  });
  const detection = histogram(registry, {
    name: "driftline_detection_latency_seconds",
    help: "From the collector's receipt of a change to the commit of the drift event on it.",
    buckets: SECONDS,
  });
  const requests = histogram(registry, {
    name: "driftline_http_request_duration_seconds",
    help: "Time to answer a request.",
    labelNames: ["route", "status"],
    buckets: SECONDS,
  });
  return {
    committed(commit) {
      findings.inc(commit.findings);
      entries.inc(commit.entries);
      for (const { type, at } of commit.events) {
        events.inc({ type });
        if (type.startsWith("driftline.drift.")) detection.observe(Math.max(0, Date.now() - at) / 1000);
      }
    },
    answered: (route, status, seconds) => requests.observe({ route, status }, seconds),
  };
}

/** These are read from the database at each scrape, so every replica gives the same. While it is away they are absent. */
function registerFleetGauges(registry: Registry, sources: MetricSources): void {
  let reading: Promise<readonly ClusterTotals[] | undefined> | undefined;
  const read = (): Promise<readonly ClusterTotals[] | undefined> => {
    reading ??= sources
      .clusters()
      .catch(() => undefined)
      .finally(() => {
        reading = undefined;
      });
    return reading;
  };

  function perCluster(
    name: string,
    help: string,
    label: string | undefined,
    values: (cluster: ClusterTotals) => readonly (readonly [labelValue: string, value: number])[],
  ): void {
    gauge(registry, {
      name,
      help,
      labelNames: label === undefined ? ["cluster"] : ["cluster", label],
      async collect() {
        const clusters = (await read()) ?? [];
        this.reset();
        for (const cluster of clusters) {
          for (const [text, value] of values(cluster))
            this.set({ cluster: cluster.summary.name, ...(label && { [label]: text }) }, value);
        }
      },
    });
  }

  perCluster("driftline_applications", "Applications by sync status.", "sync", ({ summary }) =>
    SYNC_STATUSES.map((sync) => [sync, summary.applications[sync]]),
  );
  perCluster("driftline_resources", "Applications' resources by status.", "status", ({ resources }) =>
    RESOURCE_STATUSES.map((status) => [status, resources[status]]),
  );
  perCluster("driftline_cluster_state", "1 for the state that the cluster is in.", "state", ({ summary }) =>
    CLUSTER_STATES.map((state) => [state, Number(summary.state === state)]),
  );
  perCluster(
    "driftline_oldest_drift_age_seconds",
    "How long the oldest open episode has lasted, or 0.",
    undefined,
    ({ driftSince }) => [["", driftSince === null ? 0 : Math.max(0, Date.now() - driftSince) / 1000]],
  );
  gauge(registry, {
    name: "driftline_database_up",
    help: "1 if Postgres answered this scrape.",
    async collect() {
      this.set(Number((await read()) !== undefined));
    },
  });
}
