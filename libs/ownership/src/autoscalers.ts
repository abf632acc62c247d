import {
  type KubeObject,
  kindKey,
  type ResourceRef,
  refOf,
  resourceKey,
  splitApiVersion,
  textAt,
} from "@driftline/model";

const ANY_GROUP = "*";

/** Kinds that decide the `replicas` of their `spec.scaleTargetRef`, with what an incomplete reference means. */
const AUTOSCALERS = new Map<string, { readonly group: string; readonly kind?: string }>([
  ["autoscaling/HorizontalPodAutoscaler", { group: ANY_GROUP }],
  ["keda.sh/ScaledObject", { group: "apps", kind: "Deployment" }],
  ["datadoghq.com/WatermarkPodAutoscaler", { group: ANY_GROUP }],
]);

/** The workload whose replicas this object decides, if it is an autoscaler. Its group is `*` where none is named. */
export function scaleTargetOf(object: KubeObject): ResourceRef | undefined {
  const self = refOf(object);
  const defaults = AUTOSCALERS.get(kindKey(self));
  if (!defaults) return undefined;
  const [apiVersion, kind = defaults.kind, name] = ["apiVersion", "kind", "name"].map(
    (key) => textAt(object, ["spec", "scaleTargetRef", key]) || undefined,
  );
  if (!kind || !name) return undefined;
  const group = apiVersion === undefined ? defaults.group : splitApiVersion(apiVersion).group;
  return { group: group === "extensions" ? "apps" : group, kind, namespace: self.namespace, name };
}

/** The `resourceKey`s of the scale targets that mean this workload. */
export function scaleTargetKeys(workload: ResourceRef): string[] {
  return [resourceKey(workload), resourceKey({ ...workload, group: ANY_GROUP })];
}
