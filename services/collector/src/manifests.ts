import type { ApplicationFact, DesiredObject } from "@driftline/model";
import { redactFact } from "./applications/redact-fact.ts";
import type { Manifests } from "./once-options.ts";
import type { Policy } from "./policy.ts";
import type { Producer } from "./producer.ts";

export const MANIFESTS_PRODUCER = "config:manifests";

export function applicationOf(
  { name, namespace, source }: Manifests,
  defaultNamespace: string,
  objects: readonly DesiredObject[],
): ApplicationFact {
  return {
    kind: "application-defined",
    definition: { name, namespace: namespace || defaultNamespace, origin: "config", source, rules: {} },
    desired: { kind: "rendered", revision: "local", objects },
  };
}

/** One whole epoch, for applications that are known beforehand. */
export function stateApplications(producer: Producer, policy: Policy, facts: readonly ApplicationFact[]): void {
  producer.say({ kind: "epoch-began" });
  for (const fact of facts) producer.say(redactFact(fact, policy));
  producer.say({ kind: "epoch-complete" });
}
