import type { ApplicationSummary, ClusterSummary, DriftlineEvent } from "@driftline/api";

type Details = Pick<
  ApplicationSummary,
  "source" | "counts" | "problems" | "cause" | "severity" | "labels" | "driftSince"
>;

/** An application as the fleet view knows it. Events do not carry the details, so a new one lacks them at first. */
export interface FleetApplication extends Pick<ApplicationSummary, "cluster" | "name" | "sync" | "syncSince"> {
  readonly details?: Details;
}

/**
 * Every application, kept current by events. An event states a whole value, so replaying those that a list
 * already reflects does no harm. Entries are replaced, never changed, so a view can skip the ones that it has drawn.
 */
export class ApplicationIndex {
  readonly #entries = new Map<string, FleetApplication>();

  constructor(summaries: readonly ApplicationSummary[]) {
    this.replace(summaries);
  }

  /** Takes the verdicts too, so it is for a list that no event has overtaken. */
  replace(summaries: readonly ApplicationSummary[]): void {
    for (const summary of summaries) {
      const { cluster, name, sync, syncSince } = summary;
      this.#entries.set(applicationKey(summary), { cluster, name, sync, syncSince, details: summary });
    }
  }

  entries(): FleetApplication[] {
    return [...this.#entries.values()];
  }

  apply(event: DriftlineEvent): void {
    if (event.type === "driftline.sync.changed") this.#setSync(event.data, event.data.to, event.time);
    else if (event.type === "driftline.application.added") this.#setSync(event.data, event.data.sync, event.time);
    else if (event.type === "driftline.application.removed") {
      this.#entries.delete(applicationKey({ cluster: event.data.cluster, name: event.data.application }));
    }
  }

  /** Takes only the details: a list that was slow to arrive must not undo a newer event. */
  addDetails(summaries: readonly ApplicationSummary[]): void {
    for (const summary of summaries) {
      const entry = this.#entries.get(applicationKey(summary));
      if (entry) this.#entries.set(applicationKey(summary), { ...entry, details: summary });
    }
  }

  /** The clusters on which the server counts another number of unknown applications than this does. */
  disputed(clusters: readonly ClusterSummary[]): string[] {
    const unknown = new Map<string, number>();
    for (const { cluster, sync } of this.#entries.values()) {
      if (sync === "Unknown") unknown.set(cluster, (unknown.get(cluster) ?? 0) + 1);
    }
    return clusters
      .filter(({ name, applications }) => applications.Unknown !== (unknown.get(name) ?? 0))
      .map(({ name }) => name);
  }

  #setSync(about: { cluster: string; application: string }, sync: FleetApplication["sync"], syncSince: string): void {
    const identity = { cluster: about.cluster, name: about.application };
    const entry = this.#entries.get(applicationKey(identity));
    if (entry?.sync !== sync) this.#entries.set(applicationKey(identity), { ...entry, ...identity, sync, syncSince });
  }
}

export function applicationKey({ cluster, name }: Pick<FleetApplication, "cluster" | "name">): string {
  return `${cluster}\0${name}`;
}
