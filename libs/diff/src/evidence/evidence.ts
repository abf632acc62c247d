import { parsePointer } from "@driftline/model";
import type { Comparison } from "../comparison.ts";
import { Accepted } from "./accepted.ts";
import { ApplyRecord } from "./apply-record.ts";
import { Ownership } from "./ownership.ts";
import { PathTree } from "./path-tree.ts";

/** A comparison's evidence, in forms that answer questions about one place. */
export interface Evidence extends Pick<Comparison, "desired" | "live" | "marks" | "autoscaler"> {
  /** False if no schema describes the kind, so that its defaults are unknown. */
  readonly described: boolean;
  readonly ownership: Ownership;
  readonly record: ApplyRecord | undefined;
  /** The record, if it tells what the deploy tool applied. */
  readonly deployed: ApplyRecord | undefined;
  readonly accepted: Accepted;
  readonly volatile: PathTree<true>;
}

export function gatherEvidence(comparison: Comparison, described: boolean): Evidence {
  const { desired, live, marks, autoscaler, applied } = comparison;
  const ownership = new Ownership(live, comparison.roleOf, described);
  const record = applied && new ApplyRecord(applied, live, ownership);
  const deployed = record?.byDeployer ? record : undefined;
  const accepted = new Accepted(comparison.acceptances ?? []);
  const volatile = new PathTree<true>();
  for (const path of (comparison.volatile ?? []).map(parsePointer)) if (path) volatile.add(path, true);
  return { desired, live, marks, autoscaler, described, ownership, record, deployed, accepted, volatile };
}
