/** The keyed lists whose order Kubernetes acts on. In an atomic list order always matters. */
import { type Json, textAt } from "@driftline/model";

/** An item that both sides have. They come in the source's order. */
export interface KeptItem {
  readonly item: Json;
  readonly livePosition: number;
}

interface OrderRule {
  readonly reason: string;
  /** Asked only if the order differs. */
  readonly isBroken: (kept: readonly KeptItem[]) => boolean;
}

const ENV: OrderRule = {
  reason: "The order differs, and a $(VAR) reference expands only to a variable that comes before it.",
  isBroken: movesAcrossReference,
};

export const ORDER_RULES: ReadonlyMap<string, OrderRule> = new Map([
  ["core.Container.env", ENV],
  ["core.EphemeralContainer.env", ENV],
  ["core.PodSpec.initContainers", { reason: "The order differs, and they run in order.", isBroken: () => true }],
  [
    "admissionregistration.MutatingWebhookConfiguration.webhooks",
    { reason: "The order differs, and they are called in order.", isBroken: () => true },
  ],
]);

/** The atomic lists that the server itself sorts, with each item's rank. Items of one rank keep their order. */
export const SERVER_SORTED: ReadonlyMap<string, (item: Json) => number> = new Map([
  // A server that stores an autoscaler as v1 gives its CPU target back last.
  [
    "autoscaling.HorizontalPodAutoscalerSpec.metrics",
    (metric) =>
      Number(
        textAt(metric, ["resource", "name"]) === "cpu" &&
          textAt(metric, ["resource", "target", "type"]) === "Utilization",
      ),
  ],
]);

function movesAcrossReference(kept: readonly KeptItem[]): boolean {
  const definitions = new Map<string | undefined, { readonly position: number; readonly livePosition: number }>();
  kept.forEach(({ item, livePosition }, position) => {
    const name = textAt(item, ["name"]);
    if (!definitions.has(name)) definitions.set(name, { position, livePosition });
  });
  return kept.some(({ item, livePosition }, position) =>
    referencesIn(textAt(item, ["value"]) ?? "").some((name) => {
      const definition = definitions.get(name);
      return definition !== undefined && definition.position < position !== definition.livePosition < livePosition;
    }),
  );
}

/** `$$` is an escaped dollar sign. */
function referencesIn(value: string): string[] {
  return [...value.matchAll(/\$\$|\$\(([^$)]+)\)/g)].flatMap(([, name]) => name ?? []);
}
