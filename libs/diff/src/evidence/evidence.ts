import { type KubeObject, type MarkKey, parsePointer, refOf, type Scaler } from "@driftline/model";
import type { KindStatements, Profiles, Statement } from "@driftline/profiles";
import type { Comparison } from "../comparison.ts";
import { Accepted } from "./accepted.ts";
import { ApplyRecord } from "./apply-record.ts";
import { Ownership } from "./ownership.ts";
import { PathTree } from "./path-tree.ts";

/** A comparison's evidence, in forms that answer questions about one place. */
export interface Evidence {
  readonly desired: KubeObject;
  readonly live: KubeObject;
  readonly sourceless: boolean;
  readonly isDeployed: boolean;
  /** False if no schema describes the kind, so that its defaults are unknown. */
  readonly described: boolean;
  readonly ownership: Ownership;
  readonly record: ApplyRecord | undefined;
  /** The record, if it tells what the deploy tool applied. */
  readonly deployed: ApplyRecord | undefined;
  /** What a later deploy is applying, or tried to apply. */
  readonly pending: ApplyRecord | undefined;
  readonly failed: ApplyRecord | undefined;
  readonly marks: readonly MarkKey[];
  readonly profiles: Profiles;
  readonly markerFields: KindStatements["markerFields"];
  readonly scalers: readonly Scaler[];
  readonly handOvers: () => readonly Statement<"handOvers">[];
  readonly accepted: Accepted;
  readonly volatile: PathTree<true>;
}

export function gatherEvidence(
  comparison: Comparison,
  { desired, profiles, described }: Pick<Evidence, "desired" | "profiles" | "described">,
): Evidence {
  const { live, marks, applied, attempt, scalers = [] } = comparison;
  const ownership = new Ownership(live, comparison.roleOf, described);
  const record = applied && new ApplyRecord(applied, live, ownership, marks);
  const attempted = attempt && new ApplyRecord({ via: "helm", object: attempt.object }, live, ownership);
  const volatile = new PathTree<true>();
  for (const path of (comparison.volatile ?? []).map(parsePointer)) if (path) volatile.add(path, true);
  let handOvers: readonly Statement<"handOvers">[] | undefined;
  return {
    desired,
    live,
    sourceless: comparison.sourceless ?? false,
    isDeployed: comparison.isDeployed ?? false,
    described,
    ownership,
    record,
    deployed: record?.byDeployer ? record : undefined,
    pending: attempt?.status === "pending" ? attempted : undefined,
    failed: attempt?.status === "failed" ? attempted : undefined,
    marks,
    profiles,
    markerFields: profiles.on(refOf(live)).markerFields,
    scalers,
    handOvers: () => {
      handOvers ??= comparison.findHandOvers?.() ?? [];
      return handOvers;
    },
    accepted: new Accepted(comparison.acceptances ?? []),
    volatile,
  };
}
