import type { DiscoveredKind } from "@driftline/kube";
import { kindKey } from "@driftline/model";
import type { Policy } from "../policy.ts";

/** Kinds and groups that change all the time, and that nobody deploys. */
const NOISY_KINDS = new Set([
  "/Event",
  "events.k8s.io/Event",
  "coordination.k8s.io/Lease",
  "coordination.k8s.io/LeaseCandidate",
]);
export const NOISY_GROUPS = new Set(["metrics.k8s.io", "custom.metrics.k8s.io", "external.metrics.k8s.io"]);

/** Why a served kind is left alone, if it is. */
export function reasonNotToWatch(kind: DiscoveredKind, policy: Policy): string | undefined {
  if (NOISY_KINDS.has(kindKey(kind)) || NOISY_GROUPS.has(kind.group))
    return "Events, Leases and metrics are not watched";
  if (!kind.verbs.includes("list") || !kind.verbs.includes("watch"))
    return "the API server offers no watch of this kind";
  const rule = policy.exclusionOf(kind);
  return rule && `it is excluded by ${rule}`;
}
