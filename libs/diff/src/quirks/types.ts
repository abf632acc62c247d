/** What the API server does with its own types, and their schemas do not say. Keys are explained at `Field.id`. */

const SERVER_SET_METADATA = [
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
  "selfLink",
  "clusterName",
  "managedFields",
];

export const NEVER_COMPARED: ReadonlySet<string> = new Set([
  ...SERVER_SET_METADATA.map((name) => `meta.ObjectMeta.${name}`),
  // As a StatefulSet's claim template. Whether the server adds or drops the first two depends on its version.
  "core.PersistentVolumeClaim.apiVersion",
  "core.PersistentVolumeClaim.kind",
  "core.PersistentVolumeClaim.status",
]);

/** The server keeps an empty one of these, but nothing acts on it: it is what undoing an edit leaves behind. */
export const INERT_WHEN_EMPTY: ReadonlySet<string> = new Set([
  "meta.ObjectMeta",
  "core.Affinity",
  "core.NodeAffinity",
  "core.PodAffinity",
  "core.PodAntiAffinity",
  "core.Capabilities",
  "core.Lifecycle",
  "core.PodDNSConfig",
  "core.PodSecurityContext",
  "core.ResourceRequirements",
  "core.SecurityContext",
]);

/**
 * Where a zero survives is learnt through an admission webhook, which is never shown the kinds that configure admission.
 * In their other fields a zero is either dropped or invalid.
 */
export const KEEPS_ZERO: ReadonlySet<string> = new Set(["admissionregistration.ServiceReference.path"]);

/** The server copies whichever of the two is given to the other, and the current one wins. */
export const ALIASES: ReadonlyMap<string, readonly (readonly [old: string, current: string])[]> = new Map([
  ["core.PodSpec", [["serviceAccount", "serviceAccountName"]]],
]);

/** Lists of resources, whose amounts the server rounds up to a thousandth. */
export const ROUNDED_TO_MILLI: ReadonlySet<string> = new Set(
  [
    "core.LimitRangeItem.default",
    "core.LimitRangeItem.defaultRequest",
    "core.LimitRangeItem.max",
    "core.LimitRangeItem.maxLimitRequestRatio",
    "core.LimitRangeItem.min",
    "core.PersistentVolumeSpec.capacity",
    "core.PodSpec.overhead",
    "core.ResourceQuotaSpec.hard",
    "core.ResourceRequirements.limits",
    "core.ResourceRequirements.requests",
    "core.VolumeResourceRequirements.limits",
    "core.VolumeResourceRequirements.requests",
  ].map((map) => `${map}[]`),
);

const APIEXTENSIONS = "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1";

/** Unions that OpenAPI leaves blank, and the type that they hold when they hold an object. */
export const STANDS_FOR: ReadonlyMap<string, string> = new Map(
  ["OrArray", "OrBool", "OrStringArray"].map((union) => [
    `${APIEXTENSIONS}.JSONSchemaProps${union}`,
    `${APIEXTENSIONS}.JSONSchemaProps`,
  ]),
);
