import {
  NO_RESOURCES,
  parseResourceKey,
  type ResourceCounts,
  type ResourceRef,
  type ResourceStatus,
  type ResourceVerdict,
} from "@driftline/model";
import { Tally } from "@driftline/ownership";
import { type Packed, pack, unpack } from "./packed.ts";

export interface Judgement {
  /** Absent if a rule excludes the resource. */
  readonly verdict?: ResourceVerdict;
  /** The `origin` of each rule that is about it. */
  readonly matchedRules: readonly string[];
}

interface Entry {
  readonly status?: ResourceStatus;
  readonly verdict?: Packed<ResourceVerdict>;
  readonly matchedRules: readonly string[];
}

export interface LedgerChanges {
  readonly resources: readonly ResourceVerdict[];
  readonly dropped: readonly ResourceRef[];
}

/** One application's resource verdicts, with running totals, so that a change costs the same at any size. */
export class Ledger {
  /** The reasons of `Unknown` resources, the resources' warnings, and the rules that match them. */
  readonly problems = new Tally();
  readonly warnings = new Tally();
  readonly ruleUse = new Tally();
  readonly #clusterRuleUse: Tally;
  readonly #counts = { ...NO_RESOURCES };
  readonly #entries = new Map<string, Entry>();
  readonly #changed = new Map<string, ResourceVerdict | undefined>();

  constructor(clusterRuleUse: Tally) {
    this.#clusterRuleUse = clusterRuleUse;
  }

  get counts(): ResourceCounts {
    return { ...this.#counts };
  }

  keys(): Iterable<string> {
    return this.#entries.keys();
  }

  status(key: string): ResourceStatus | undefined {
    return this.#entries.get(key)?.status;
  }

  verdicts(): ResourceVerdict[] {
    return [...this.#entries.values()].flatMap(({ verdict }) => (verdict === undefined ? [] : [unpack(verdict)]));
  }

  /** `undefined` says that the resource is no part of the application. */
  record(key: string, judgement: Judgement | undefined): void {
    const previous = this.#entries.get(key);
    const verdict = judgement?.verdict;
    const packed = verdict && pack(verdict);
    this.#countRules(previous?.matchedRules, -1);
    this.#countRules(judgement?.matchedRules, 1);
    if (packed !== previous?.verdict) {
      if (previous?.verdict !== undefined) this.#count(unpack(previous.verdict), -1);
      if (verdict) this.#count(verdict, 1);
      this.#changed.set(key, verdict);
    }
    if (judgement)
      this.#entries.set(key, { status: verdict?.status, verdict: packed, matchedRules: judgement.matchedRules });
    else this.#entries.delete(key);
  }

  /** What has changed since this was last asked. */
  takeChanges(): LedgerChanges {
    const changed = [...this.#changed];
    this.#changed.clear();
    return {
      resources: changed.flatMap(([, verdict]) => verdict ?? []),
      dropped: changed.flatMap(([key, verdict]) => (verdict ? [] : [parseResourceKey(key)])),
    };
  }

  #count({ status, hidden, reason, warnings = [] }: ResourceVerdict, step: number): void {
    if (!hidden) this.#counts[status] += step;
    if (status === "Unknown") this.problems.add(reason, step);
    for (const warning of warnings) this.warnings.add(warning, step);
  }

  #countRules(origins: readonly string[] = [], step: number): void {
    for (const origin of origins) {
      this.ruleUse.add(origin, step);
      this.#clusterRuleUse.add(origin, step);
    }
  }
}
