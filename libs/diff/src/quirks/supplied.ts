/**
 * Values that Kubernetes puts into an object and that no default predicts. Mostly nobody owns them, which excuses them
 * anyway. This table speaks where ownership cannot: in an atomic list, and in an object without managedFields.
 */
import { getOwn, type Json, jsonEqual, type KubeObject, textAt, valueAt } from "@driftline/model";
import { dismiss, type Excuse } from "../judge/ruling.ts";

interface Supply {
  readonly excuse: Excuse;
  readonly fits: (value: Json, root: KubeObject) => boolean;
}

const ALLOCATED = dismiss("default", "The server allocated it.");
const GENERATED = dismiss("default", "The server generated it for the Job.");
const MERGED = dismiss("default", "The server made it from matchLabelKeys or mismatchLabelKeys.");
const ADMITTED = dismiss("admission", "Built-in admission adds it.");
const BOUND = dismiss("controller", "Kubernetes sets it on binding.");
const ISSUED = dismiss("controller", "The cluster issues it to each service account.");

const always = (excuse: Excuse): Supply => ({ excuse, fits: () => true });
const inKind = (kind: string, excuse: Excuse): Supply => ({ excuse, fits: (_, root) => root.kind === kind });
const named = (pattern: RegExp, excuse: Excuse): Supply => ({
  excuse,
  fits: (value) => pattern.test(textAt(value, ["name"]) ?? ""),
});

const TOKEN_VOLUME = named(/(^kube-api-access|-token)-[a-z0-9]{5}$/, ADMITTED);
const ACCOUNT_SECRET = named(/-(token|dockercfg)-[a-z0-9]{5}$/, ISSUED);
const KUBERNETES_FINALIZER =
  /^(foregroundDeletion|orphan|(service\.)?kubernetes\.io\/.+|(networking|resource)\.k8s\.io\/.+)$/;

function isStandardToleration(value: Json, root: KubeObject): boolean {
  return (
    root.kind === "Pod" &&
    /^node\.kubernetes\.io\/(not-ready|unreachable)$/.test(textAt(value, ["key"]) ?? "") &&
    valueAt(value, ["tolerationSeconds"]) === 300
  );
}

/** A Pod's selectors cannot be edited, so it is enough that the requirement is about one of the Pod's own labels. */
function comesFromLabelKeys(requirement: Json, { kind, metadata }: KubeObject): boolean {
  const own = getOwn(metadata.labels, textAt(requirement, ["key"]) ?? "");
  return kind === "Pod" && own !== undefined && jsonEqual(valueAt(requirement, ["values"]), [own]);
}

export const SUPPLIED: ReadonlyMap<string, Supply> = new Map([
  ["core.ServiceSpec.clusterIP", { excuse: ALLOCATED, fits: (value) => value !== "None" }],
  ["core.ServiceSpec.clusterIPs[]", always(ALLOCATED)],
  ["core.ServiceSpec.ipFamilies[]", always(ALLOCATED)],
  ["core.ServiceSpec.healthCheckNodePort", always(ALLOCATED)],
  ["core.ServicePort.nodePort", always(ALLOCATED)],
  ["batch.JobSpec.selector", inKind("Job", GENERATED)],
  ["core.NamespaceSpec.finalizers[]", { excuse: ADMITTED, fits: (value) => value === "kubernetes" }],
  ["meta.ObjectMeta.finalizers[]", { excuse: ADMITTED, fits: (value) => KUBERNETES_FINALIZER.test(String(value)) }],

  ["core.PodSpec.tolerations[]", { excuse: ADMITTED, fits: isStandardToleration }],
  ["meta.LabelSelector.matchExpressions[]", { excuse: MERGED, fits: comesFromLabelKeys }],
  ["core.PodSpec.priority", inKind("Pod", ADMITTED)],
  ["core.PodSpec.overhead", inKind("Pod", ADMITTED)],
  ["core.PodSpec.volumes[]", TOKEN_VOLUME],
  ["core.Container.volumeMounts[]", TOKEN_VOLUME],
  ["core.PersistentVolumeClaimSpec.storageClassName", inKind("PersistentVolumeClaim", ADMITTED)],
  ["networking.IngressSpec.ingressClassName", always(ADMITTED)],

  ["core.PodSpec.nodeName", inKind("Pod", BOUND)],
  ["core.PersistentVolumeClaimSpec.volumeName", inKind("PersistentVolumeClaim", BOUND)],
  ["core.PersistentVolumeSpec.claimRef", always(BOUND)],
  ...["apiVersion", "kind", "uid", "resourceVersion"].map(
    (name) => [`core.ObjectReference.${name}`, inKind("PersistentVolume", BOUND)] as const,
  ),
  ["core.ServiceAccount.secrets[]", ACCOUNT_SECRET],
  ["core.ServiceAccount.imagePullSecrets[]", ACCOUNT_SECRET],
]);
