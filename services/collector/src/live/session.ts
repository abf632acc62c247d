import { fetchVersion, isReady, type KubeClient, limiter, type WatchTiming } from "@driftline/kube";
import {
  type GroupKind,
  type GroupVersionKind,
  type KubeObject,
  kindKey,
  type ServedKind,
  textAt,
} from "@driftline/model";
import { sleep, untilAborted } from "@driftline/service";
import type { Cluster } from "../clusters.ts";
import type { Producer } from "../producer.ts";
import { Scope } from "../scope.ts";
import type { ClusterState, LiveListener } from "./cluster-state.ts";
import { Follower, type FollowerHost } from "./follower.ts";
import { type Inventory, typeKey, type Voice } from "./inventory.ts";
import { RefreshSchedule } from "./refresh-schedule.ts";
import type { Schemas } from "./schemas.ts";
import type { Sight } from "./sight.ts";
import { reasonNotToWatch } from "./unwatched.ts";

const LIST_CONCURRENCY = 8;
const PROBE_INTERVAL_MS = 5_000;
/** How long a new kind waits for its schema. Judged without it, its lists and defaults would raise false alarms. */
const SCHEMA_LAG_MS = 5_000;
/** A write to one of these may change what the cluster serves. */
const DEFINING_KINDS = new Set(["CustomResourceDefinition", "APIService"]);

export class NotReadyError extends Error {
  override readonly message = "the API server is not ready";
}

export interface SessionContext {
  readonly client: KubeClient;
  readonly voice: Voice;
  readonly state: ClusterState;
  readonly schemas: Schemas;
  readonly sight: Sight;
  readonly listener: LiveListener;
  readonly follows: boolean;
  readonly timing?: WatchTiming | undefined;
  cluster(): Cluster;
}

interface Running {
  readonly follower: Follower;
  readonly scope: Scope;
}

/** One unbroken stretch of contact with a cluster: it discovers kinds, and keeps a follower on each. */
export class Session implements FollowerHost {
  readonly client: KubeClient;
  readonly producer: Producer;
  readonly sight: Sight;
  readonly state: ClusterState;
  readonly follows: boolean;
  readonly timing: WatchTiming | undefined;
  readonly listSlot = limiter(LIST_CONCURRENCY);
  /** When the cluster last answered. */
  reachedAt = Date.now();
  readonly #context: SessionContext;
  readonly #scope: Scope;
  readonly #schedule: RefreshSchedule;
  readonly #oneAtATime = limiter(1);
  readonly #running = new Map<string, Running>();
  readonly #redefined = new Set<string>();
  #schemaSync: Promise<void> = Promise.resolve();
  #beganReady = false;
  #isListed = false;

  constructor(context: SessionContext, signal: AbortSignal) {
    this.#context = context;
    this.#scope = new Scope(signal);
    this.#schedule = new RefreshSchedule(this.#scope.signal);
    ({
      client: this.client,
      sight: this.sight,
      state: this.state,
      follows: this.follows,
      timing: this.timing,
    } = context);
    this.producer = context.voice.producer;
  }

  /** Whether it got as far as listing every kind. */
  get isListed(): boolean {
    return this.#isListed;
  }

  get followers(): readonly Follower[] {
    return [...this.#running.values()].map(({ follower }) => follower);
  }

  /** Throws the cause when the cluster is lost or the signal is aborted. In one-pass mode it returns once all is listed. */
  async run(insistsOnReady: boolean): Promise<void> {
    const { signal } = this.#scope;
    try {
      const stated = this.#stateAll(insistsOnReady);
      await Promise.race([stated, untilAborted(signal)]);
      if (this.follows) await untilAborted(signal);
      signal.throwIfAborted();
    } finally {
      this.#scope.close();
    }
  }

  fallbackNamespaces(): readonly string[] {
    return this.#context.cluster().namespaces;
  }

  seen(inventory: Inventory, object: KubeObject): void {
    const isNews = this.state.seen(inventory, object);
    if (!DEFINING_KINDS.has(object.kind) || this.#running.get(typeKey(inventory.type))?.follower.status !== "listed")
      return;
    const [group = "", kind = ""] = [textAt(object, ["spec", "group"]), textAt(object, ["spec", "names", "kind"])];
    // The server is about to close the kind's watches, at a version from which no watch can go on.
    if (isNews && this.state.catalog.find({ group, kind })) this.#redefined.add(kindKey({ group, kind }));
    this.rediscover();
  }

  async schemaOf(type: GroupVersionKind): Promise<void> {
    const deadline = performance.now() + (this.#isListed ? SCHEMA_LAG_MS : 0);
    await this.#schemaSync;
    const { signal } = this.#scope;
    while (!this.#context.schemas.signatureOf(type) && performance.now() < deadline && !signal.aborted) {
      await sleep(50, signal);
    }
  }

  async checkCluster(): Promise<void> {
    await this.#probe();
    if (this.#beganReady && !(await isReady(this.client, this.#scope.signal))) throw new NotReadyError();
  }

  rediscover(): void {
    this.#schedule.hurry();
  }

  /** For when there are other namespaces to try. */
  retryRefused(): void {
    for (const follower of this.followers) if (follower.isRestricted) follower.relist();
  }

  async #stateAll(insistsOnReady: boolean): Promise<void> {
    const { signal } = this.#scope;
    await this.#probe();
    this.#beganReady = await isReady(this.client, signal);
    if (insistsOnReady && !this.#beganReady) throw new NotReadyError();
    if (this.follows)
      this.#repeat(
        () => sleep(PROBE_INTERVAL_MS, signal),
        () => this.#probe(),
      );
    await this.#refresh();
    if (this.follows)
      this.#repeat(
        () => this.#schedule.next(),
        () => this.#refresh(),
      );
    await this.#allSettled();
    await this.#context.listener.listed?.(this.#unreadableKinds());
    // The applications that were read meanwhile may name other versions.
    if (this.#typesToWatch().some(([, type]) => !this.#running.has(typeKey(type)))) await this.#refresh();
    await this.#allSettled();
    this.#isListed = true;
    this.sight.listedAll();
  }

  async #allSettled(): Promise<void> {
    await Promise.all(this.followers.map(({ settled }) => settled));
    this.#scope.signal.throwIfAborted();
  }

  #unreadableKinds(): GroupKind[] {
    return this.state.catalog.kinds.filter(({ group, kind, versions: [version = ""] }) => {
      return this.#running.get(typeKey({ group, version, kind }))?.follower.status !== "listed";
    });
  }

  /** Silence on a watch proves nothing, so the server is asked. */
  async #probe(): Promise<void> {
    const askedAt = Date.now();
    const version = await fetchVersion(this.client, this.#scope.signal);
    this.#scope.signal.throwIfAborted();
    this.reachedAt = askedAt;
    this.state.version = version;
    const { labels } = this.#context.cluster();
    this.state.sayIfNews("cluster", { kind: "cluster-described", version, labels });
  }

  #refresh(): Promise<void> {
    return this.#oneAtATime(async () => {
      const { signal } = this.#scope;
      const { state, schemas, listener } = this.#context;
      const catalog = await state.catalog.refreshed(this.client, signal);
      signal.throwIfAborted();
      state.catalog = catalog;
      if (state.sayIfNews("kinds", catalog.toFact()) && this.#isListed) this.rediscover();
      listener.described?.(state.version, catalog);

      const toWatch = this.#typesToWatch();
      const signatures = this.followers.map(
        (follower) => [follower, schemas.signatureOf(follower.inventory.type)] as const,
      );
      const redefined = new Set(this.#redefined);
      this.#redefined.clear();
      this.#schemaSync = schemas.sync(
        toWatch.map(([, type]) => type),
        signal,
      );
      this.#follow(toWatch);
      await this.#schemaSync;
      for (const [follower, before] of signatures) {
        const { type } = follower.inventory;
        if (redefined.has(kindKey(type)) || (before && before !== schemas.signatureOf(type))) follower.relist();
      }
    });
  }

  /** It also says which kinds are left alone. */
  #typesToWatch(): (readonly [ServedKind, GroupVersionKind])[] {
    return this.state.catalog.kinds.flatMap((served) => {
      const types = this.state.versionsToWatch(served);
      const reason = reasonNotToWatch(served, this.#context.voice.policy);
      if (reason === undefined) return types.map((type) => [served, type] as const);
      for (const type of types)
        this.state.sayIfNews(typeKey(type), { kind: "kind-unreadable", type, reason, unwatched: true });
      return [];
    });
  }

  #follow(toWatch: readonly (readonly [ServedKind, GroupVersionKind])[]): void {
    for (const [served, type] of toWatch.filter(([, type]) => !this.#running.has(typeKey(type)))) {
      const running = {
        follower: new Follower(served, this.state.inventoryOf(type), this),
        scope: new Scope(this.#scope.signal),
      };
      this.#running.set(typeKey(type), running);
      this.#spawn(running.follower.run(running.scope.signal));
    }
    const kept = new Set(toWatch.map(([, type]) => typeKey(type)));
    for (const inventory of this.state.inventories) {
      if (!kept.has(typeKey(inventory.type))) this.#spawn(this.#retire(inventory));
    }
  }

  /** Its objects go once the versions that succeed it have been listed, so that none seems deleted in between. */
  async #retire(inventory: Inventory): Promise<void> {
    const key = typeKey(inventory.type);
    this.#running.get(key)?.scope.close();
    this.#running.delete(key);
    this.sight.regain(key);
    const successors = this.state
      .versionsToWatch(inventory.type)
      .flatMap((type) => this.#running.get(typeKey(type)) ?? []);
    if (successors.length > 0) await Promise.all(successors.map(({ follower }) => follower.settled));
    if (!this.#scope.signal.aborted && !this.#running.has(key)) this.state.drop(inventory);
  }

  #repeat(wait: () => Promise<void>, step: () => Promise<void>): void {
    const loop = async (): Promise<void> => {
      for (await wait(); !this.#scope.signal.aborted; await wait()) await step();
    };
    this.#spawn(loop());
  }

  /** The failure of any task ends the session. */
  #spawn(task: Promise<void>): void {
    task.catch((error: unknown) => this.#scope.close(error));
  }
}
