import type { GroupKind, KubeObject, OwnershipRule, ResourceRef } from "@driftline/model";
import type { Jq, JqOutcome } from "./jq.ts";
import { matchesResource, subjectOf } from "./match.ts";
import { matchesSelector } from "./selector.ts";

/** The owners, of these kinds, that a rule names for the object. A cluster-scoped one is found whatever the namespace. */
export function ruledOwners(
  rule: OwnershipRule,
  kinds: readonly GroupKind[],
  child: KubeObject,
  jq: Jq,
): JqOutcome<ResourceRef> {
  const subject = subjectOf(child);
  if (!matchesResource(rule.child, subject) || !matchesSelector(rule.labelSelector, subject.labels)) {
    return { kind: "results", results: [] };
  }
  const names = jq.values(rule.ownerName, child);
  if (names.kind === "failed") return names;
  const namespaces = rule.ownerNamespace === undefined ? undefined : jq.values(rule.ownerNamespace, child);
  if (namespaces?.kind === "failed") return namespaces;

  const namespace = namespaces?.results.find((value) => typeof value === "string") ?? subject.namespace;
  const results = names.results
    .filter((name) => typeof name === "string")
    .flatMap((name) => kinds.map((kind) => ({ ...kind, namespace, name })));
  return { kind: "results", results };
}
