import type { ClusterSummary, DriftlineEvent } from "@driftline/api";
import { getAll } from "../api/queries.ts";
import { ApplicationIndex, type FleetApplication } from "./application-index.ts";
import { Store } from "./store.ts";
import { throttled } from "./throttle.ts";

export interface ApplicationsState {
  readonly data?: readonly FleetApplication[];
  readonly error: Error | null;
}

const PAGE_SIZE = 5000;
const REDRAW_MS = 250;
const DETAILS_MS = 1000;
const CLUSTERS_A_ROUND = 4;

/** Reads the fleet's applications once, when a view first wants them, and from then on applies events to them. */
export class LiveApplications {
  readonly state = new Store<ApplicationsState>({ error: null });
  #index: ApplicationIndex | undefined;
  /** The read in progress, and the events that came during it. */
  #loading: { readonly controller: AbortController; readonly events: DriftlineEvent[] } | undefined;
  #wanted = false;
  /** A list that is read before the stream has its starting point could miss events. */
  #following = false;
  readonly #staleClusters = new Set<string>();

  readonly #publish = throttled(() => {
    if (this.#index) this.state.set({ data: this.#index.entries(), error: null });
  }, REDRAW_MS);

  readonly #refreshDetails = throttled(async () => {
    const clusters = [...this.#staleClusters].slice(0, CLUSTERS_A_ROUND);
    await Promise.all(clusters.map((cluster) => this.#readDetails(cluster)));
    this.#publish();
    if (this.#staleClusters.size > 0) this.#refreshDetails();
  }, DETAILS_MS);

  want(): void {
    if (this.#wanted) return;
    this.#wanted = true;
    void this.reload();
  }

  reset(): void {
    this.#following = true;
    void this.reload();
  }

  async reload(): Promise<void> {
    if (!this.#wanted || !this.#following) return;
    this.#loading?.controller.abort();
    const loading = { controller: new AbortController(), events: [] };
    this.#loading = loading;
    try {
      this.#index = new ApplicationIndex(
        await getAll("/applications", { limit: PAGE_SIZE }, loading.controller.signal),
      );
      this.#loading = undefined;
      for (const event of loading.events) this.apply(event);
      this.#publish();
    } catch (error) {
      if (loading.controller.signal.aborted) return;
      this.#loading = undefined;
      // What was read before may have missed events, so it is not shown as if it were live.
      this.#index = undefined;
      this.state.set({ error: error instanceof Error ? error : new Error(String(error)) });
    }
  }

  apply(event: DriftlineEvent): void {
    if (this.#loading) this.#loading.events.push(event);
    else if (this.#index) {
      this.#index.apply(event);
      this.#staleClusters.add(event.data.cluster);
      this.#publish();
      this.#refreshDetails();
    }
  }

  /** When verdicts stop reaching the server, it calls them unknown. No event says so, but its counts do. */
  check(clusters: readonly ClusterSummary[]): void {
    const disputed = this.#loading ? [] : (this.#index?.disputed(clusters) ?? []);
    if (disputed.length > 2 * CLUSTERS_A_ROUND) void this.reload();
    else if (disputed.length > 0) {
      for (const cluster of disputed) this.#staleClusters.add(cluster);
      this.#refreshDetails();
    }
  }

  async #readDetails(cluster: string): Promise<void> {
    this.#staleClusters.delete(cluster);
    // On failure the old details stand until the cluster's next event; the verdicts do not depend on them.
    const summaries = await getAll("/applications", { cluster, limit: PAGE_SIZE }).catch(() => []);
    const overtaken = this.#staleClusters.has(cluster);
    if (overtaken) this.#index?.addDetails(summaries);
    else this.#index?.replace(summaries);
  }
}
