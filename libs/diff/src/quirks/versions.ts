/** The built-in kinds whose versions spell one thing in different fields. */
import {
  isJsonArray,
  isJsonObject,
  itemsAt,
  type Json,
  type JsonObject,
  type KubeObject,
  valueAt,
} from "@driftline/model";

/** By kind, pairs of places in managedFields that hold the same thing in two versions. */
export const RENAMED_FIELDS: ReadonlyMap<string, readonly (readonly [readonly string[], readonly string[]])[]> =
  new Map([
    [
      "HorizontalPodAutoscaler",
      [
        [
          ["f:spec", "f:metrics"],
          ["f:spec", "f:targetCPUUtilizationPercentage"],
        ],
        [
          ["f:spec", "f:metrics"],
          ["f:metadata", "f:annotations", "f:autoscaling.alpha.kubernetes.io/metrics"],
        ],
        [
          ["f:spec", "f:behavior"],
          ["f:metadata", "f:annotations", "f:autoscaling.alpha.kubernetes.io/behavior"],
        ],
      ],
    ],
  ]);

/** The object in the fields of another version. That is needed for a dump, and when its own is no longer served. */
export function respell(object: KubeObject, apiVersion: string): KubeObject {
  const { spec } = object;
  if (object.apiVersion === apiVersion || !isJsonObject(spec)) return object;
  if (object.apiVersion === "autoscaling/v1") return { ...object, spec: withMetrics(spec) };
  if (apiVersion === "autoscaling/v1") return { ...object, spec: withCpuTarget(spec) };
  if (object.kind === "Ingress" && apiVersion === "networking.k8s.io/v1")
    return { ...object, spec: stableIngress(spec) };
  return object;
}

function withMetrics({ targetCPUUtilizationPercentage: averageUtilization, ...spec }: JsonObject): JsonObject {
  if (typeof averageUtilization !== "number") return spec;
  const resource = { name: "cpu", target: { type: "Utilization", averageUtilization } };
  return { ...spec, metrics: [{ type: "Resource", resource }] };
}

function withCpuTarget(spec: JsonObject): JsonObject {
  const [metric, ...others] = itemsAt(spec, ["metrics"]);
  const target = valueAt(metric, ["resource", "target", "averageUtilization"]);
  const isCpuAlone = others.length === 0 && valueAt(metric, ["resource", "name"]) === "cpu" && target !== undefined;
  const { metrics: _metrics, ...rest } = spec;
  return isCpuAlone ? { ...rest, targetCPUUtilizationPercentage: target } : spec;
}

function stableIngress({ backend, rules, ...spec }: JsonObject): JsonObject {
  return { ...spec, defaultBackend: stableBackends(backend), rules: stableBackends(rules) };
}

function stableBackends(value: Json | undefined): Json {
  if (isJsonArray(value)) return value.map(stableBackends);
  if (!isJsonObject(value)) return value ?? null;
  const { serviceName: name, servicePort: port } = value;
  if (name !== undefined)
    return { service: { name, port: typeof port === "string" ? { name: port } : { number: port } } };
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, stableBackends(child)]));
}
