import {
  getOwn,
  itemsAt,
  type KubeObject,
  kindKey,
  type ResourceRef,
  refOf,
  resourceKey,
  splitApiVersion,
  textAt,
} from "@driftline/model";

/** A child's pointer to its owner. */
export type OwnerLink = {
  /** The owner's `resourceKey`, or an alias that it answers to. */
  readonly target: string;
  readonly uid?: string;
  /** How the link is known, to end the sentence "… owns it, by". */
  readonly via: string;
  /** The `origin` of the rule that made the link, and the one application to which that rule applies. */
  readonly rule?: string;
  readonly application?: string;
};

export const OWNER_REFERENCE = "its ownerReferences";

interface Inference {
  /** The child's `kindKey`; any kind if absent. */
  readonly child?: string;
  readonly via: string;
  readonly owner: (child: KubeObject) => { readonly target: string; readonly uid?: string } | undefined;
}

const label = (object: KubeObject, key: string): string | undefined => getOwn(object.metadata.labels, key);
const annotation = (object: KubeObject, key: string): string | undefined => getOwn(object.metadata.annotations, key);

/** An owner in the child's namespace unless another is named; none if its kind or name is not there. */
function owner(child: KubeObject, { group = "", kind, namespace, name }: Partial<ResourceRef>, uid?: string) {
  if (!kind || !name) return undefined;
  return { target: resourceKey({ group, kind, namespace: namespace ?? child.metadata.namespace ?? "", name }), uid };
}

function namespacedName(text: string | undefined): Partial<ResourceRef> {
  const [first, second] = text?.split("/") ?? [];
  return second === undefined ? { name: first } : { namespace: first, name: second };
}

const claimAlias = (namespace: string | undefined, stem: string): string => `claims ${namespace} ${stem}`;
const releaseAlias = (namespace: string | undefined, name: string): string => `release ${namespace} ${name}`;
const packageLabel = (object: KubeObject): string | undefined =>
  Object.keys(object.metadata.labels ?? {}).find((key) => key.startsWith("operators.coreos.com/"));

/** Owners that Kubernetes and well-known operators record some other way than by ownerReferences. */
const INFERENCES: readonly Inference[] = [
  {
    child: "/PersistentVolumeClaim",
    via: "the name of a claim template",
    owner: ({ metadata }) => {
      const [, stem] = /^(.+)-(?:0|[1-9]\d*)$/.exec(metadata.name) ?? [];
      return stem ? { target: claimAlias(metadata.namespace, stem) } : undefined;
    },
  },
  {
    child: "/PersistentVolume",
    via: "its claimRef",
    owner: (volume) => {
      const [namespace, name, uid] = ["namespace", "name", "uid"].map((key) =>
        textAt(volume, ["spec", "claimRef", key]),
      );
      return owner(volume, { kind: "PersistentVolumeClaim", namespace, name }, uid);
    },
  },
  {
    child: "snapshot.storage.k8s.io/VolumeSnapshotContent",
    via: "its volumeSnapshotRef",
    owner: (content) => {
      const [namespace, name] = ["namespace", "name"].map((key) => textAt(content, ["spec", "volumeSnapshotRef", key]));
      return owner(content, { group: "snapshot.storage.k8s.io", kind: "VolumeSnapshot", namespace, name });
    },
  },
  {
    child: "/Endpoints",
    via: "its name",
    owner: (endpoints) => owner(endpoints, { kind: "Service", name: endpoints.metadata.name }),
  },
  {
    child: "discovery.k8s.io/EndpointSlice",
    via: "its service-name label",
    owner: (slice) => owner(slice, { kind: "Service", name: label(slice, "kubernetes.io/service-name") }),
  },
  ...["kubernetes.io/service-account.name", "openshift.io/internal-registry-auth-token.service-account"].map(
    (key): Inference => ({
      child: "/Secret",
      via: "its service-account annotation",
      owner: (secret) => owner(secret, { kind: "ServiceAccount", name: annotation(secret, key) }),
    }),
  ),
  {
    child: "/Secret",
    via: "cert-manager's annotation",
    owner: (secret) =>
      owner(secret, {
        group: "cert-manager.io",
        kind: "Certificate",
        name: annotation(secret, "cert-manager.io/certificate-name"),
      }),
  },
  {
    child: "operators.coreos.com/ClusterServiceVersion",
    via: "OLM's annotations",
    owner: (version) =>
      owner(version, {
        group: "operators.coreos.com",
        kind: "OperatorGroup",
        namespace: annotation(version, "olm.operatorNamespace"),
        name: annotation(version, "olm.operatorGroup"),
      }),
  },
  {
    child: "operators.coreos.com/ClusterServiceVersion",
    via: "OLM's package label",
    owner: (version) => (packageLabel(version) ? { target: `package ${packageLabel(version)}` } : undefined),
  },
  {
    via: "OLM's owner labels",
    owner: (child) =>
      owner(child, {
        group: "operators.coreos.com",
        kind: label(child, "olm.owner.kind"),
        namespace: label(child, "olm.owner.namespace"),
        name: label(child, "olm.owner"),
      }),
  },
  {
    via: "Strimzi's labels",
    owner: (child) =>
      owner(child, {
        group: "kafka.strimzi.io",
        kind: label(child, "strimzi.io/kind"),
        name: label(child, "strimzi.io/cluster"),
      }),
  },
  {
    via: "the Operator SDK's annotations",
    owner: (child) => {
      const type = annotation(child, "operator-sdk/primary-resource-type");
      if (type === undefined) return undefined;
      const [kind, ...group] = type.split(".");
      return owner(child, {
        group: group.join("."),
        kind,
        ...namespacedName(annotation(child, "operator-sdk/primary-resource")),
      });
    },
  },
  {
    via: "Rancher's object-set annotations",
    owner: (child) => {
      const type = annotation(child, "objectset.rio.cattle.io/owner-gvk");
      if (type === undefined) return undefined;
      const [apiVersion = "", kind] = type.split(", Kind=");
      const [namespace, name] = ["namespace", "name"].map((key) =>
        annotation(child, `objectset.rio.cattle.io/owner-${key}`),
      );
      return owner(child, { group: splitApiVersion(apiVersion).group, kind, namespace, name });
    },
  },
  {
    via: "the Helm release that it asks for",
    owner: (child) => {
      const name = annotation(child, "meta.helm.sh/release-name");
      return name ? { target: releaseAlias(annotation(child, "meta.helm.sh/release-namespace"), name) } : undefined;
    },
  },
  {
    via: "Reflector's annotation",
    owner: (copy) =>
      owner(copy, { kind: copy.kind, ...namespacedName(annotation(copy, "reflector.v1.k8s.emberstack.com/reflects")) }),
  },
];

const claimAliases = (set: KubeObject): string[] =>
  itemsAt(set, ["spec", "volumeClaimTemplates"]).map((template) =>
    claimAlias(set.metadata.namespace, `${textAt(template, ["metadata", "name"])}-${set.metadata.name}`),
  );

/** What an owner answers to, for children that do not hold its name. */
const ALIASES: { readonly [kind: string]: (owner: KubeObject) => string[] } = {
  "apps/StatefulSet": claimAliases,
  "apps.kruise.io/StatefulSet": claimAliases,
  "apps.pingcap.com/StatefulSet": claimAliases,
  "helm.cattle.io/HelmChart": (chart) => [
    releaseAlias(textAt(chart, ["spec", "targetNamespace"]) || chart.metadata.namespace, chart.metadata.name),
  ],
  "operators.coreos.com/Subscription": (subscription) => {
    const key = packageLabel(subscription);
    return key ? [`package ${key}`] : [];
  },
};

/** The object's links to its owners, the most certain first. */
export function linksOf(object: KubeObject): OwnerLink[] {
  const links: OwnerLink[] = [];
  const add = (via: string, found: ReturnType<Inference["owner"]>): void => {
    if (found) links.push({ target: found.target, uid: found.uid, via });
  };
  const references = (object.metadata.ownerReferences ?? []).toSorted(
    (left, right) => Number(right.controller ?? false) - Number(left.controller ?? false),
  );
  for (const { apiVersion, kind, name, uid } of references) {
    add(OWNER_REFERENCE, owner(object, { group: splitApiVersion(apiVersion).group, kind, name }, uid));
  }
  const kind = kindKey(refOf(object));
  for (const { child = kind, via, owner } of INFERENCES) if (child === kind) add(via, owner(object));
  return links;
}

export function aliasesOf(object: KubeObject): string[] {
  return getOwn(ALIASES, kindKey(refOf(object)))?.(object) ?? [];
}
