import type { ComparedObjects } from "@driftline/diff";
import {
  type ClusterVerdict,
  type Finding,
  type GroupVersionKind,
  LIVE_PRODUCER,
  type Observation,
  type Report,
  type ReportOptions,
  type ResourceRef,
  resourceKey,
  type SharedMasks,
  splitApiVersion,
  type UnmanagedResource,
} from "@driftline/model";
import { type Jq, rulesInForce } from "@driftline/rules";
import { Announcer } from "./findings/announcer.ts";
import { Tracker } from "./findings/tracker.ts";
import { Writers } from "./findings/writers.ts";
import { Assessor } from "./judge/assessor.ts";
import { asUnmanaged } from "./judge/unmanaged.ts";
import { ClusterStatus } from "./sight/cluster-status.ts";
import { Producers } from "./sight/producers.ts";
import type { Sight } from "./sight/sight.ts";
import { Backlog } from "./state/backlog.ts";
import { LiveState } from "./state/live-state.ts";
import { declaredBy } from "./state/offer.ts";
import { Registry } from "./state/registry.ts";
import { Rulebook } from "./state/rulebook.ts";
import { Worklist } from "./state/worklist.ts";
import type { Steps } from "./steps.ts";

export interface FoldOptions {
  /** Turn off where nobody keeps history, to save the work of `object` findings. */
  readonly snapshots?: boolean;
  /** Turn off where nobody will ask for dismissals, to save listing them. */
  readonly explain?: boolean;
  /** The time from which to count the silence of a collector that never speaks. */
  readonly startedAt?: number;
}

/**
 * One cluster's verdicts as a fold: `(state, observation) → findings`. An observation only updates state and notes
 * what it puts in doubt; settling then judges that from state. It does no I/O and reads no clock.
 */
export class ClusterFold {
  readonly #name: string;
  readonly #work = new Worklist();
  readonly #producers: Producers;
  readonly #rulebook = new Rulebook();
  readonly #unmanaged = new Map<string, UnmanagedResource>();
  /** Objects in no application, which are not called unmanaged until every application is known. */
  readonly #unclaimed = new Backlog<string>();
  readonly #live: LiveState;
  readonly #registry: Registry;
  readonly #assessor: Assessor;
  readonly #announcer: Announcer;
  readonly #status: ClusterStatus;
  readonly #tracker: Tracker | undefined;
  #now: number;
  #wasInSight = false;
  #inventoryStated = false;
  #ruleFailures: ReadonlyMap<string, string> | undefined;

  constructor(cluster: string, jq: Jq, { snapshots = true, explain = true, startedAt }: FoldOptions = {}) {
    this.#now = startedAt ?? 0;
    this.#producers = new Producers(startedAt);
    this.#name = cluster;
    this.#live = new LiveState(this.#work, jq);
    this.#registry = new Registry(this.#live.kinds, this.#work);
    this.#assessor = new Assessor(
      { cluster, live: this.#live, jq, explain },
      this.#registry,
      (application) =>
        application.offer.source.kind !== "failed" &&
        this.#producers.visibilityOf(application, cluster).kind === "clear",
    );
    this.#announcer = new Announcer(cluster, this.#producers, this.#live.index);
    this.#status = new ClusterStatus(cluster, this.#producers.live, this.#live.kinds);
    this.#tracker = snapshots ? new Tracker(this.#live, new Writers(cluster, this.#live, this.#rulebook)) : undefined;
  }

  /** The cluster's time: the latest that any observation has had. */
  get now(): number {
    return this.#now;
  }

  /** For when that time proves to have come from a wrong clock. Nothing else makes it go back. */
  turnBack(to: number): void {
    this.#now = to;
    this.#producers.turnBack(to);
    this.#rulebook.reconsider();
  }

  *observe(producer: string, observation: Observation): Steps {
    this.#now = Math.max(this.#now, observation.at);
    this.#changeSight(producer, (sight) => {
      sight.observe(observation, this.#now);
      // The hole itself may have been purged since, and then only this tells a successor of it.
      if (observation.kind === "epoch-began" && observation.afterLoss) this.#producers.noteLoss(sight);
    });
    const afterwards = this.#apply(producer, observation);
    yield* this.#settle();
    if (afterwards.length > 0) yield afterwards;
  }

  /** Notes that nothing has come from the producer for this long, by the caller's clock. */
  *silent(producer: string, forMs: number): Steps {
    this.#changeSight(producer, (sight) => {
      sight.noteSilence(forMs);
      if (sight.silent) this.#now = Math.max(this.#now, sight.now);
    });
    yield* this.#settle();
  }

  /** Notes that some of the producer's observations were lost. Nothing more comes from it until it begins an epoch. */
  *hole(producer: string): Steps {
    this.#changeSight(producer, (sight) => this.#producers.noteHole(sight));
    yield* this.#settle();
  }

  /** All that the fold has concluded, for a reader that may have missed some of it. Objects wait for the cluster to be in sight. */
  *restate(): Steps {
    const at = this.#now;
    for (const key of this.#tracker?.forget() ?? []) this.#work.objects.add(key);
    this.#inventoryStated = false;
    this.#live.masks.repeat();
    const definers = this.producers().filter(
      (name) => name !== LIVE_PRODUCER && this.#producers.sightOf(name).complete,
    );
    yield this.#status.repeat(at);
    yield* this.#settle();
    for (const application of this.#registry.all()) yield this.#announcer.repeat(application, at);
    yield definers.map((producer) => this.#applicationsListed(producer));
  }

  producers(): string[] {
    return this.#producers.names();
  }

  /** Versions that a source names and the cluster serves, but that have not been listed. */
  wantedVersions(): GroupVersionKind[] {
    return this.#assessor.awaitedVersions();
  }

  /** What a producer must hide besides what it does, so that both sides of each object are masked alike. */
  wantedMasks(): [producer: string, masks: SharedMasks][] {
    return this.#live.masks.wanted();
  }

  reports(options?: ReportOptions): Report[] {
    return this.#registry
      .all()
      .sort((left, right) => (left.name < right.name ? -1 : 1))
      .map((application) => this.#announcer.report(application, this.#now, options));
  }

  /** What the verdict on a desired object compares, if the cluster has that object. */
  comparedObjects(name: string, resource: ResourceRef): ComparedObjects | undefined {
    const key = resourceKey(resource);
    const application = this.#registry.all().find((each) => each.name === name);
    const declaration = application?.desired.get(key);
    if (!declaration) return undefined;
    const desired = this.#live.beside(key, declaredBy(declaration)).object;
    const coverage = this.#live.kinds.coverage(resource, splitApiVersion(desired.apiVersion).version);
    if (coverage.kind !== "listed") return undefined;
    const live = this.#live.store.at(key, coverage.version)?.object;
    const schema = this.#live.kinds.schema(resource.group, coverage.version);
    return live && { desired, live, schema, tracking: application?.rules.tracking };
  }

  unmanaged(): UnmanagedResource[] {
    return [...this.#unmanaged].sort(([left], [right]) => (left < right ? -1 : 1)).map(([, resource]) => resource);
  }

  cluster(): ClusterVerdict {
    return this.#status.verdict();
  }

  #changeSight(producer: string, change: (sight: Sight) => void): void {
    const affected = this.#producers.update(producer, change);
    if (affected !== "none") this.#touchApplications(affected === "own" ? producer : undefined);
    if (this.#unclaimed.size > 0 && this.#producers.applicationsKnown)
      for (const key of this.#unclaimed.drain()) this.#work.objects.add(key);
  }

  /** Updates state, and returns the findings that need no judging. */
  #apply(producer: string, observation: Observation): Finding[] {
    const sight = this.#producers.sightOf(producer);
    const at = this.#now;
    const isLive = sight === this.#producers.live;
    switch (observation.kind) {
      case "epoch-began":
        if (isLive) {
          this.#status.retired = false;
          this.#live.kinds.forgetListings();
        }
        return [];
      case "epoch-complete":
        if (isLive) this.#live.sweep(sight.epoch);
        else this.#registry.sweep(producer, sight.epoch);
        return isLive ? [] : [this.#applicationsListed(producer)];
      case "heartbeat":
        return isLive && sight.visibility().kind === "clear" ? [{ kind: "heard", at, upTo: observation.at }] : [];
      case "rules":
        this.#rulebook.state(producer, observation.rules);
        this.#live.masks.state(producer, rulesInForce(observation.rules, at).mask ?? [], observation.adopted);
        return [];
      case "application-defined":
        this.#registry.define(producer, sight.epoch, observation.definition, observation.desired);
        return [];
      case "application-updated":
        this.#registry.update(producer, observation.definition);
        return [];
      case "application-removed":
        this.#registry.withdraw(producer, observation.name);
        return [];
      case "cluster-described":
        this.#status.description = { version: observation.version, labels: observation.labels };
        return [];
      case "cluster-retired":
        this.#status.retired = true;
        for (const name of this.producers()) this.#registry.sweep(name, Infinity);
        return [];
      case "sight-lost":
      case "sight-regained":
        return [];
      case "write-audited":
        return [{ kind: "write-audited", at, write: observation.write }];
      default:
        this.#live.apply(observation, sight.epoch);
        return [];
    }
  }

  *#settle(): Steps {
    const at = this.#now;
    const inSight = this.#producers.live.visibility().kind === "clear";
    const regained = inSight && !this.#wasInSight;
    if (!inSight) this.#wasInSight = false;

    if (inSight) yield* this.#judge(regained);
    if (!regained) yield this.#status.announce(at);
    for (const name of this.#registry.removed.drain()) yield [{ kind: "application-removed", at, name }];
    for (const application of this.#registry.touched.drain()) yield this.#announcer.announce(application, at);
    yield this.#live.masks.announce(at);
    // What a relist finds lies inside the blind period, so it is told before that ends.
    if (regained) yield this.#status.announce(at);
    this.#wasInSight = inSight;
  }

  *#judge(relisted: boolean): Steps {
    const { sharedChanged, settings } = this.#rulebook.refresh(
      this.#registry,
      this.#now,
      this.#live.index.settings,
      this.#live.kinds.all(),
    );
    if (settings) this.#live.reindexAll(settings);
    if (sharedChanged) this.#touchObjects();
    if (this.#ruleFailures !== this.#live.index.ruleFailures()) this.#touchApplications();
    this.#ruleFailures = this.#live.index.ruleFailures();

    this.#assessor.widen(this.#work, this.#now);
    for (const key of this.#work.objects.drain()) yield this.#judgeObject(key, relisted);
    this.#work.forgetEarlier();
    this.#status.review(this.#rulebook.shared, this.#registry.ruleUse);
    if (this.#tracker && !this.#inventoryStated && this.#producers.applicationsKnown) {
      this.#inventoryStated = true;
      yield [{ kind: "objects-listed", at: this.#now, keys: this.#tracker.keys() }];
    }
  }

  #judgeObject(key: string, relisted: boolean): Finding[] {
    const inApplication = this.#assessor.assess(key);
    if (!inApplication && !this.#live.index.graph.get(key)) this.#live.masks.forget(key);
    const mayBeUnmanaged = !inApplication && this.#producers.applicationsKnown;
    if (!inApplication && !mayBeUnmanaged && this.#live.index.graph.get(key)) this.#unclaimed.add(key);
    else this.#unclaimed.delete(key);
    const unmanaged = mayBeUnmanaged ? asUnmanaged(key, this.#live, this.#name, this.#rulebook.shared) : undefined;
    if (unmanaged) this.#unmanaged.set(key, unmanaged);
    else this.#unmanaged.delete(key);

    if (!this.#tracker) return [];
    const applications = this.#registry
      .listing(key)
      .filter(({ ledger }) => (ledger.status(key) ?? "Derived") !== "Derived");
    return this.#tracker.follow(
      { key, earlier: this.#work.earlier(key), applications, unmanaged, relisted },
      this.#now,
    );
  }

  #applicationsListed(producer: string): Finding {
    const names = this.#registry.all().flatMap(({ name, offer }) => (offer.producer === producer ? [name] : []));
    return { kind: "applications-listed", at: this.#now, producer, names };
  }

  #touchApplications(definedBy?: string): void {
    for (const application of this.#registry.all()) {
      if (definedBy === undefined || application.offer.producer === definedBy) this.#registry.touched.add(application);
    }
  }

  #touchObjects(): void {
    for (const key of this.#live.store.keys()) this.#work.objects.add(key);
  }
}
