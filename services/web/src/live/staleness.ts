import type { DriftlineEvent } from "@driftline/api";
import { applicationKey } from "./application-index.ts";

/** What events have touched, to tell which answers of the API they have made stale. */
export class Touched {
  readonly #clusters = new Set<string>();
  readonly #wholeClusters = new Set<string>();
  readonly #applications = new Set<string>();

  add({ data }: DriftlineEvent): void {
    this.#clusters.add(data.cluster);
    if ("application" in data)
      this.#applications.add(applicationKey({ cluster: data.cluster, name: data.application }));
    else this.#wholeClusters.add(data.cluster);
  }

  /** Whether a request with these parameters could now be answered differently. */
  affects({ cluster, application }: { readonly cluster?: unknown; readonly application?: unknown }): boolean {
    if (typeof cluster !== "string") return this.#clusters.size > 0;
    if (typeof application !== "string") return this.#clusters.has(cluster);
    return this.#wholeClusters.has(cluster) || this.#applications.has(applicationKey({ cluster, name: application }));
  }
}
