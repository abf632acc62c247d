import { LIVE_PRODUCER } from "@driftline/model";
import { PROCESS_KEY } from "@driftline/redact";
import { AbortScope } from "./abort-scope.ts";
import { typesNamedBy } from "./applications/redact-fact.ts";
import { type Cluster, ClusterResolver } from "./clusters.ts";
import { type Destination, destinationsOf } from "./destination.ts";
import { type LiveCounts, LiveProducer } from "./live/live-producer.ts";
import { applicationOf, MANIFESTS_PRODUCER, stateApplications } from "./manifests.ts";
import { Observers, type WatchOptions } from "./observers.ts";
import type { Manifests, OnceOptions, Progress } from "./once-options.ts";
import { Producer } from "./producer.ts";

const PROGRESS_INTERVAL_MS = 100;

/** States every cluster and application once. An unreachable cluster is `sight-lost`, and no error. */
export async function observeOnce(options: OnceOptions): Promise<void> {
  const clusters = await new ClusterResolver(options).resolve(options.config);
  // The fold has this key too, so what it masks itself can be compared.
  const pass = new Pass(options, destinationsOf(clusters, PROCESS_KEY));
  const reporting = setInterval(() => options.onProgress?.(pass.progress()), PROGRESS_INTERVAL_MS);
  try {
    await (options.manifests ? pass.withManifests(options.manifests) : pass.withSources());
    options.onProgress?.(pass.progress());
  } finally {
    clearInterval(reporting);
    pass.close();
  }
}

class Pass {
  readonly #options: OnceOptions;
  readonly #destinations: readonly Destination[];
  readonly #scope = new AbortScope();
  readonly #live: LiveProducer[] = [];
  readonly #warn = (message: string): void => this.#options.onWarning?.(message);
  #observers: Observers | undefined;

  constructor(options: OnceOptions, destinations: readonly Destination[]) {
    this.#options = options;
    this.#destinations = destinations;
  }

  progress(): Progress {
    const counts = this.#live.map((live) => live.counts());
    const sum = (field: keyof LiveCounts): number => counts.reduce((total, each) => total + each[field], 0);
    return {
      kinds: { done: sum("settledKinds"), total: sum("kinds") },
      objects: sum("objects"),
      applications: this.#observers?.applications.count ?? 1,
    };
  }

  async withManifests(manifests: Manifests): Promise<void> {
    const objects = manifests.objects.map((object) => ({ object }));
    const named = [manifests, ...manifests.objects.map(({ metadata }) => metadata)].flatMap(
      ({ namespace }) => namespace || [],
    );
    const runs = this.#destinations.map(({ cluster, policy }) => {
      const application = applicationOf(manifests, cluster.defaultNamespace, objects);
      stateApplications(this.#producer(cluster.name, MANIFESTS_PRODUCER), policy, [application]);
      return this.#list(cluster, (options) => {
        const widened = { ...cluster, namespaces: [...new Set([...cluster.namespaces, ...named])] };
        const live = new LiveProducer({ ...options, cluster: widened, policy, listener: {}, follows: false });
        live.want(typesNamedBy(application));
        return live;
      });
    });
    await Promise.all(runs);
  }

  async withSources(): Promise<void> {
    const { config, only, proposal, onDiscoveryObject } = this.#options;
    const observers = new Observers({
      config,
      only,
      proposal,
      onDiscoveryObject,
      mode: "once",
      collector: "diff",
      warn: this.#warn,
      destinations: this.#destinations,
      open: (cluster, name) => ({
        producer: this.#producer(cluster, name),
        flush: async () => {},
        close: async () => {},
      }),
    });
    this.#observers = observers;
    const runs = this.#destinations.map((destination) => {
      observers.applications.hold(destination.cluster);
      return this.#list(destination.cluster, (options) => observers.watch(destination, options));
    });
    try {
      await Promise.all([...runs, observers.startSources()]);
      await observers.applications.completed();
    } finally {
      await observers.stop();
    }
  }

  close(): void {
    this.#scope.close();
    for (const live of this.#live) live.close();
  }

  async #list(cluster: Cluster, liveProducer: (options: WatchOptions) => LiveProducer): Promise<void> {
    const producer = this.#producer(cluster.name, LIVE_PRODUCER);
    if (cluster.agent) {
      producer.say({ kind: "epoch-began" });
      const reason = "only its agent can reach it; ask `driftline status`";
      return producer.say({ kind: "sight-lost", since: Date.now(), reason });
    }
    const live = liveProducer({ producer, warn: this.#warn });
    this.#live.push(live);
    await live.run(this.#scope.signal);
  }

  #producer(cluster: string, name: string): Producer {
    return new Producer(this.#options.sinkFor(cluster, name));
  }
}
