/** The defaults that the server works out from other fields. */
import { isJsonObject, itemsAt, type Json, type JsonObject, textAt, valueAt } from "@driftline/model";
import type { Surroundings } from "../shape/shape.ts";

type Computed = (around: Surroundings) => Json | undefined;

/** A template gets fewer defaults than the object that is made from it. */
export function onlyIn(kind: string, value: Json | Computed): Computed {
  return (around) => {
    if (around.root.kind !== kind) return undefined;
    return typeof value === "function" ? value(around) : value;
  };
}

export function sibling(name: string): Computed {
  return ({ self }) => self[name] ?? undefined;
}

export function pullPolicyFor(imageField: string): Computed {
  return ({ self }) => {
    const [name = "", digest] = (textAt(self, [imageField]) ?? "").split("@");
    const tag = /:([^:/]+)$/.exec(name)?.[1];
    // The server finds no tag in a name that it cannot parse, and a repository must be in lower case.
    const parses = name !== "" && !/[A-Z\s]/.test(name.replace(/^[^/]*[.:][^/]*\/|:[^:/]+$/g, ""));
    const floats = tag === "latest" || (tag === undefined && digest === undefined);
    return parses && floats ? "Always" : "IfNotPresent";
  };
}

/** Asks the source alone: a volume that someone turned into an empty one was not defaulted. */
export const emptyDirUnlessSourced: Computed = ({ declared }) =>
  Object.keys(declared).every((key) => key === "name" || declared[key] === null) ? {} : undefined;

const POD_SPEC_PATHS = [
  ["spec"],
  ["template", "spec"],
  ["spec", "template", "spec"],
  ["spec", "jobTemplate", "spec", "template", "spec"],
];

/** Before 1.28 the server did this in templates too. */
export const hostPortOnHostNetwork: Computed = ({ self, root }) =>
  POD_SPEC_PATHS.some((path) => valueAt(root, [...path, "hostNetwork"]) === true) ? self.containerPort : undefined;

export const templateLabels: Computed = ({ root }) => valueAt(root, ["spec", "template", "metadata", "labels"]);

export const ownLabels: Computed = (around) => {
  const { self, declared, root } = around;
  if (self !== root.metadata) return undefined;
  if (root.kind === "Namespace") return { "kubernetes.io/metadata.name": root.metadata.name };
  const inherits = root.kind === "Job" || root.kind === "ReplicationController" || /beta/.test(root.apiVersion);
  return inherits && Object.keys(objectAt(declared, "labels")).length === 0 ? templateLabels(around) : undefined;
};

/** Takes the first of `default`, `max` and `min` that names the resource. */
export const defaultRequests: Computed = ({ self }) =>
  self.type === "Container"
    ? { ...objectAt(self, "min"), ...objectAt(self, "max"), ...objectAt(self, "default") }
    : undefined;

export const defaultLimits: Computed = ({ self }) => (self.type === "Container" ? objectAt(self, "max") : undefined);

export const ipFamilyPolicy: Computed = ({ self }) =>
  self.clusterIP === "None" && Object.keys(objectAt(self, "selector")).length === 0
    ? "RequireDualStack"
    : "SingleStack";

export const policyTypes: Computed = ({ self }) =>
  itemsAt(self, ["egress"]).length > 0 ? ["Ingress", "Egress"] : ["Ingress"];

export const subjectGroup: Computed = ({ self }) =>
  self.kind === "ServiceAccount" ? undefined : "rbac.authorization.k8s.io";

export const jobCompletions: Computed = ({ declared }) => ((declared.parallelism ?? null) === null ? 1 : undefined);

export const jobBackoffLimit: Computed = ({ self }) => ((self.backoffLimitPerIndex ?? null) === null ? 6 : 2 ** 31 - 1);

export const podReplacementPolicy: Computed = ({ self }) => (self.podFailurePolicy ? "Failed" : "TerminatingOrFailed");

function objectAt(object: JsonObject, key: string): JsonObject {
  const value = object[key];
  return isJsonObject(value) ? value : {};
}
