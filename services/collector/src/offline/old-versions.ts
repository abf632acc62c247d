import { type GroupKind, kindKey } from "@driftline/model";

/** Where the kinds of the `extensions` group went. Old clusters served each object under both. */
const MOVED_TO: ReadonlyMap<string, string> = new Map([
  ["extensions/Deployment", "apps"],
  ["extensions/DaemonSet", "apps"],
  ["extensions/ReplicaSet", "apps"],
  ["extensions/Ingress", "networking.k8s.io"],
  ["extensions/NetworkPolicy", "networking.k8s.io"],
  ["extensions/PodSecurityPolicy", "policy"],
]);

/** Kinds whose fields moved between versions: the versions that have a shape of their own. */
const RESHAPED: ReadonlyMap<string, readonly string[]> = new Map([
  ["autoscaling/HorizontalPodAutoscaler", ["v1", "v2beta1"]],
  ["networking.k8s.io/Ingress", ["v1beta1"]],
  ["apiextensions.k8s.io/CustomResourceDefinition", ["v1beta1"]],
]);

/** The kind under the group that has it today. */
export function modern(type: GroupKind): GroupKind {
  return { group: MOVED_TO.get(kindKey(type)) ?? type.group, kind: type.kind };
}

export function haveOneShape(type: GroupKind, left: string, right: string): boolean {
  const apart = RESHAPED.get(kindKey(modern(type))) ?? [];
  return left === right || !(apart.includes(left) || apart.includes(right));
}
