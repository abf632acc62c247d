import type { KubeObject, ResourceRef } from "@driftline/model";
import { ArgoDiscoverer } from "../argocd/discoverer.ts";
import type { Clusters } from "../clusters.ts";
import type { SourcesConfig } from "../contract.ts";
import type { OriginTracker } from "../engine/origin-tracker.ts";
import type { Scope } from "../engine/scope.ts";
import { FluxDiscoverer } from "../flux/discoverer.ts";
import { HelmDiscoverer } from "../helm/discoverer.ts";
import type { Releases } from "../helm/releases.ts";
import type { Toolbox } from "../toolbox.ts";
import { ClusterReader } from "./cluster-reader.ts";
import type { Discoverer, DiscoveryContext } from "./discoverer.ts";

/** What discovery in every cluster shares. */
export interface Fleet {
  readonly clusters: Clusters;
  readonly releases: Releases;
  readonly tools: Toolbox;
  settings(scope: Scope): Pick<SourcesConfig, "discover" | "allowLocalRepositories">;
  read(cluster: string, ref: ResourceRef): Promise<KubeObject | undefined>;
}

/** Turns one cluster's objects into the applications of its origin. */
export class ClusterDiscovery {
  readonly #reader: ClusterReader;
  readonly #discoverers: readonly Discoverer[];

  constructor(
    cluster: string,
    readonly tracker: OriginTracker,
    { clusters, releases, tools, settings, read }: Fleet,
  ) {
    this.#reader = new ClusterReader((ref) => read(cluster, ref));
    const context: DiscoveryContext = {
      cluster,
      clusters,
      releases,
      reader: this.#reader,
      isEnabled: (scope, tool) => settings(scope).discover.includes(tool),
      define(key, planner) {
        if (!planner || !tracker.has(key)) tracker.define(key, planner);
      },
      renderContext: (reading, destination, credentialsFor) => ({
        ...reading,
        tools,
        access: {
          trusted: false,
          allowLocalRepositories: settings(reading.scope).allowLocalRepositories,
          credentialsFor,
        },
        capabilities: () => clusters.capabilities(reading.scope, destination),
      }),
    };
    this.#discoverers = [new ArgoDiscoverer(context), new FluxDiscoverer(context), new HelmDiscoverer(context)];
  }

  update(ref: ResourceRef, object: KubeObject | undefined): void {
    this.#reader.changed(ref);
    for (const discoverer of this.#discoverers) discoverer.update(ref, object);
  }
}
