import {
  type GroupKind,
  jsonEqual,
  type KubeObject,
  type OwnershipRule,
  type Rules,
  resourceKey,
} from "@driftline/model";
import {
  aliasesOf,
  claimOf,
  claimsDefinedBy,
  DEFAULT_TRACKING_LABEL,
  type Delegated,
  Delegations,
  linksOf,
  type Mark,
  MultiMap,
  marksOf,
  OwnerGraph,
  type OwnerLink,
} from "@driftline/ownership";
import { type Profiles, profilesWith, SHIPPED } from "@driftline/profiles";
import { describeRule, type Jq, ruledOwners } from "@driftline/rules";
import { trimmed } from "../packing/packed.ts";

/** The rules that change how objects are indexed. */
export interface IndexSettings {
  readonly labelKeys: readonly string[];
  readonly profiles?: Rules["profiles"];
  readonly ownership: readonly {
    readonly rule: OwnershipRule;
    readonly ownerKinds: readonly GroupKind[];
    readonly application?: string;
  }[];
}

/** Which live objects bear which marks, own which others, and decide which others' fields. */
export class LiveIndex {
  readonly graph = new OwnerGraph();
  readonly delegations = new Delegations();
  #settings: IndexSettings = { labelKeys: [DEFAULT_TRACKING_LABEL], profiles: undefined, ownership: [] };
  #profiles = SHIPPED;
  readonly #jq: Jq;
  readonly #marks = new Map<string, readonly Mark[]>();
  readonly #bearers = new MultiMap<string>();
  /** By claim, the deploy tool's own objects that define the application. */
  readonly #definers = new MultiMap<string>();
  /** Only objects that are marked or have no namespace, since no others are known to be served under two kinds. */
  readonly #byUid = new MultiMap<string>();
  /** By object, why each ownership rule that failed on it did. */
  readonly #ruleFailures = new Map<string, ReadonlyMap<string, string>>();
  #failureSummary: ReadonlyMap<string, string> | undefined;

  constructor(jq: Jq) {
    this.#jq = jq;
  }

  get settings(): IndexSettings {
    return this.#settings;
  }

  set settings(settings: IndexSettings) {
    this.#settings = settings;
    this.#profiles = profilesWith(settings.profiles);
  }

  get profiles(): Profiles {
    return this.#profiles;
  }

  marks(key: string): readonly Mark[] {
    return this.#marks.get(key) ?? [];
  }

  bearersOf(claim: string): string[] {
    return this.#bearers.get(claim);
  }

  isDefined(claim: string): boolean {
    return this.#definers.has(claim);
  }

  /** The other kinds' keys under which the cluster serves this same object. */
  twinsOf(key: string): string[] {
    const uid = this.graph.get(key)?.uid;
    return uid === undefined ? [] : this.#byUid.get(uid).filter((other) => other !== key);
  }

  /** For each ownership rule that fails on some object, by `origin`, a sentence that says so. It is the same map until one changes. */
  ruleFailures(): ReadonlyMap<string, string> {
    this.#failureSummary ??= new Map(
      [...this.#ruleFailures]
        .sort(([left], [right]) => (left < right ? 1 : -1))
        .flatMap(([, failures]) => [...failures]),
    );
    return this.#failureSummary;
  }

  /**
   * Indexes the object, or removes it if `undefined`. Returns the objects whose place in an application may have
   * changed with it, and those whose fields it began or ceased to speak of.
   */
  update(
    key: string,
    object: KubeObject | undefined,
  ): { readonly moved: readonly string[]; readonly delegated: readonly Delegated[] } {
    const profiles = this.#profiles;
    const delegated = this.delegations.update(key, object, profiles);
    const marks = object ? marksOf(object, this.settings.labelKeys, profiles) : [];
    const ruled = this.settings.ownership.length + this.#ruleFailures.size > 0 ? this.#ruledLinks(key, object) : [];
    const node = object && {
      uid: object.metadata.uid,
      links: trimmed([...linksOf(object, profiles), ...ruled]),
      aliases: trimmed(aliasesOf(object, profiles)),
    };
    const previous = this.graph.get(key);
    if (jsonEqual(node, previous) && jsonEqual(marks, this.marks(key))) return { moved: [], delegated };

    const before = previous ? this.#treeAndTwins(key) : [];
    this.graph.set(key, node);
    for (const mark of this.marks(key)) this.#bearers.delete(claimOf(mark), key);
    for (const mark of marks) this.#bearers.add(claimOf(mark), key);
    if (marks.length > 0) this.#marks.set(key, trimmed(marks));
    else this.#marks.delete(key);
    if (previous?.uid) this.#byUid.delete(previous.uid, key);
    if (node?.uid && (marks.length > 0 || !object?.metadata.namespace)) this.#byUid.add(node.uid, key);
    const defined = previous && node ? [] : this.#updateDefiner(key, node !== undefined);
    return { moved: before.concat(this.#treeAndTwins(key), defined), delegated };
  }

  #treeAndTwins(key: string): string[] {
    return [...this.graph.treeOf(key), ...this.twinsOf(key)];
  }

  /** Returns the objects of the application that the object defines, if it defines one. */
  #updateDefiner(key: string, exists: boolean): string[] {
    return claimsDefinedBy(key).flatMap((claim) => {
      if (exists) this.#definers.add(claim, key);
      else this.#definers.delete(claim, key);
      return this.bearersOf(claim);
    });
  }

  #ruledLinks(key: string, object: KubeObject | undefined): OwnerLink[] {
    const links: OwnerLink[] = [];
    const failures = new Map<string, string>();
    for (const { rule, ownerKinds, application } of object ? this.settings.ownership : []) {
      const outcome = object && ruledOwners(rule, ownerKinds, object, this.#jq);
      if (outcome?.kind === "failed")
        failures.set(rule.origin, `The rule ${rule.origin} failed on ${key}: ${outcome.problem}`);
      for (const owner of outcome?.kind === "results" ? outcome.results : []) {
        links.push({
          target: resourceKey(owner),
          via: `the rule ${describeRule(rule)}`,
          rule: rule.origin,
          application,
        });
      }
    }
    if (this.#ruleFailures.delete(key) || failures.size > 0) this.#failureSummary = undefined;
    if (failures.size > 0) this.#ruleFailures.set(key, failures);
    return links;
  }
}
