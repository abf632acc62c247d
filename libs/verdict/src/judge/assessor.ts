import { type GroupVersionKind, kindKey, parseResourceKey, type ResourceVerdict } from "@driftline/model";
import { claimOf, marksUnder } from "@driftline/ownership";
import type { Application } from "../state/application.ts";
import { declaredBy } from "../state/offer.ts";
import type { Registry } from "../state/registry.ts";
import type { Worklist } from "../state/worklist.ts";
import { type DesiredJudgement, judgeDesired } from "./judge-desired.ts";
import { judgeUndeclared, type Membership } from "./judge-undeclared.ts";
import type { ResourceContext } from "./resource-context.ts";

/** Argo CD leaves these unmarked, so they say nothing of who deploys an application. */
const UNMARKED_KIND = "apiextensions.k8s.io/CustomResourceDefinition/";

const LONGEST_DEPLOY_MS = 3_600_000;

type ClusterContext = Omit<ResourceContext, "application" | "key" | "resource">;

/** Turns the worklist into the objects that it concerns, and records each one's verdicts in its applications' ledgers. */
export class Assessor {
  readonly #context: ClusterContext;
  readonly #registry: Registry;
  readonly #canJudge: (application: Application) => boolean;
  /** The applications whose release is pending, and when each will have been so for too long. */
  readonly #deploying = new Map<Application, number>();
  readonly #awaited = new Map<string, GroupVersionKind>();

  constructor(context: ClusterContext, registry: Registry, canJudge: (application: Application) => boolean) {
    this.#context = context;
    this.#registry = registry;
    this.#canJudge = canJudge;
  }

  /** The served versions that some verdict waits for. */
  awaitedVersions(): GroupVersionKind[] {
    const { kinds } = this.#context.live;
    for (const [key, type] of this.#awaited) {
      if (kinds.coverage({ ...type, namespace: "", name: "" }, type.version).kind !== "pending")
        this.#awaited.delete(key);
    }
    return [...this.#awaited.values()].map((type) => ({
      ...type,
      version: kinds.versionFor(type, type.version) ?? type.version,
    }));
  }

  /** Turns the rest of the work into `work.objects`: every object whose verdicts it may change. */
  widen(work: Worklist, now: number): void {
    const { index } = this.#context.live;
    this.#widenToKinds(work);
    this.#widenToReleases(work);
    const keys = work.objects;
    const addTrees = (roots: Iterable<string>): void => {
      for (const root of roots) for (const key of index.graph.treeOf(root)) keys.add(key);
    };
    addTrees(work.trees.drain());

    for (const key of keys) {
      for (const twin of index.twinsOf(key)) keys.add(twin);
      for (const application of this.#registry.desiring(key)) {
        this.#registry.touched.add(application);
        if (!application.stale) this.#weighEvidence(application, key);
      }
    }
    for (const [application, overdueAt] of this.#deploying) if (overdueAt < now) this.#noteRelease(application, now);
    for (const application of this.#registry.touched) {
      if (application.stale) for (const key of application.desired.keys()) this.#weighEvidence(application, key);
      if (this.#registry.reconsider(application)) application.stale = true;
      if (!application.stale || !this.#canJudge(application)) continue;
      application.stale = false;
      this.#noteRelease(application, now);
      for (const key of application.ledger.keys()) keys.add(key);
      addTrees(application.desired.keys());
      addTrees(application.deployMethod.claims.flatMap((claim) => index.bearersOf(claimOf(claim))));
    }
  }

  /** Judges the object for each application that it belongs to, or did. Returns whether it belongs to any. */
  assess(key: string): boolean {
    const memberships = this.#membershipsOf(key);
    const formerly = this.#registry.listing(key).filter((application) => !memberships.has(application));
    for (const application of [...memberships.keys(), ...formerly]) {
      if (!this.#canJudge(application)) {
        application.stale = true;
        continue;
      }
      const membership = memberships.get(application);
      const judgement = membership && this.#judge(application, key, membership);
      const { awaits } = judgement ?? {};
      if (awaits) this.#awaited.set(`${kindKey(awaits)}/${awaits.version}`, awaits);
      // A kind that is being read for the first time is no reason to take back a verdict.
      if (awaits && application.ledger.status(key) !== undefined) continue;
      this.#registry.record(application, key, judgement);
      this.#registry.touched.add(application);
    }
    return memberships.size > 0;
  }

  #noteRelease(application: Application, now: number): void {
    this.#deploying.delete(application);
    if (this.#registry.named(application.name)[0] !== application) return;
    const release = this.#context.live.releases.get(application.deployMethod.release);
    const attempt = release?.attempted?.attempt;
    const overdueAt = attempt?.status === "pending" ? attempt.since + LONGEST_DEPLOY_MS : undefined;
    const overdue = overdueAt !== undefined && overdueAt < now;
    application.release = release && {
      revision: release.deployed?.number,
      deploying: overdueAt !== undefined,
      overdue,
    };
    if (overdueAt !== undefined && !overdue) this.#deploying.set(application, overdueAt);
    this.#registry.touched.add(application);
  }

  #judge(application: Application, key: string, membership: Membership): DesiredJudgement | undefined {
    const { cluster, live, jq, explain } = this.#context;
    const context = { cluster, live, jq, explain, application, key, resource: parseResourceKey(key) };
    const declaration = application.desired.get(key);
    if (!declaration) {
      const body = live.body(key);
      return body && judgeUndeclared(context, body, membership);
    }
    const judgement = judgeDesired(context, live.beside(key, declaredBy(declaration)));
    const others = this.#registry.desiring(key).filter((other) => other !== application);
    return judgement.verdict && others.length > 0
      ? { ...judgement, verdict: sharedWith(judgement.verdict, others) }
      : judgement;
  }

  /** An object belongs to an application if it, or anything that owns it, is in the source or bears the mark. */
  #membershipsOf(key: string): Map<Application, Membership> {
    const memberships = this.#directMemberships(key);
    for (const ancestor of this.#context.live.index.graph.ancestorsOf(key)) {
      for (const application of this.#directMemberships(ancestor.key).keys()) {
        const membership = memberships.get(application);
        if (membership?.through || (ancestor.application ?? application.name) !== application.name) continue;
        memberships.set(application, { ...membership, through: ancestor.through });
      }
    }
    return memberships;
  }

  #directMemberships(key: string): Map<Application, Membership> {
    const desiring = this.#registry.desiring(key);
    const memberships = new Map<Application, Membership>();
    for (const application of desiring) memberships.set(application, {});
    const marks = this.#context.live.index.marks(key);
    for (const mark of marks) {
      for (const application of this.#registry.claiming(claimOf(mark))) {
        const matched = memberships.has(application) ? undefined : application.matchMark(marks, desiring.length > 0);
        if (matched) memberships.set(application, { matched });
      }
    }
    return memberships;
  }

  #weighEvidence(application: Application, key: string): void {
    const { index, releases } = this.#context.live;
    const speaks = index.graph.get(key) !== undefined && !key.startsWith(UNMARKED_KIND);
    const marks = speaks ? marksUnder(index.marks(key), application.rules.tracking) : undefined;
    // Helm's record still says whose an object is when a replacement by hand has wiped its marks.
    const id = `${application.offer.definition.namespace}/${application.name}`;
    const recorded = marks?.length === 0 && releases.get(id)?.deployed?.lists(key);
    application.evidence.set(key, recorded ? [{ tool: "helm", id, writers: [] }] : marks);
  }

  #widenToReleases(work: Worklist): void {
    for (const id of work.releases.drain()) {
      const claim = claimOf({ tool: "helm", id });
      const bearers = this.#context.live.index.bearersOf(claim);
      for (const key of bearers) work.objects.add(key);
      for (const application of [
        ...bearers.flatMap((key) => this.#registry.desiring(key)),
        ...this.#registry.claiming(claim),
        ...this.#registry.named(id.slice(id.indexOf("/") + 1)),
      ]) {
        application.stale = true;
        this.#registry.touched.add(application);
      }
    }
  }

  #widenToKinds(work: Worklist): void {
    if (work.kinds.size === 0 && work.groups.size === 0) return;
    const keys = [...this.#registry.desiredByKind()]
      .filter(([kind]) => work.kinds.has(kind) || work.groups.has(parseResourceKey(kind).group))
      .flatMap(([, desired]) => [...desired]);
    work.kinds.clear();
    work.groups.clear();
    for (const application of new Set(keys.flatMap((key) => this.#registry.desiring(key))))
      this.#registry.place(application);
    for (const key of keys) work.objects.add(key);
    for (const application of this.#registry.all()) {
      if (application.offer.source.kind !== "last-applied") continue;
      application.stale = true;
      this.#registry.touched.add(application);
    }
  }
}

function sharedWith(verdict: ResourceVerdict, others: readonly Application[]): ResourceVerdict {
  const names = others.map(({ name }) => name).sort();
  const warning = `It is also in the source of ${names.slice(0, 5).join(", ")}${names.length > 5 ? " and others" : ""}.`;
  return { ...verdict, warnings: [...(verdict.warnings ?? []), warning] };
}
