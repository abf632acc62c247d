/** The kinds that people deploy, each with the least that the server accepts. All else is grown from the schema. */
import type { JsonObject } from "@driftline/model";

export interface Seed {
  readonly apiVersion: string;
  readonly kind: string;
  /** Its share of a run. */
  readonly weight: number;
  readonly body: (name: string) => JsonObject;
}

const labels = { app: "oracle" };
const selector = { matchLabels: labels };
const podSpec = { containers: [{ name: "main", image: "example.com/main:1" }], volumes: [{ name: "main" }] };
const template = { metadata: { labels }, spec: podSpec };
const job = { template: { spec: { ...podSpec, restartPolicy: "Never" } } };
const storage = { storage: "1Gi" };
const scaled = { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, maxReplicas: 100 };
const ports = [{ name: "web", port: 80 }];
const binding = { roleRef: { kind: "ClusterRole", name: "nobody" } };
const rules = [{ apiGroups: ["example.com"], apiVersions: ["v1"], operations: ["CREATE"], resources: ["phantoms"] }];
const webhooks = [
  {
    name: "hook.example.com",
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    clientConfig: { service: { namespace: "nowhere", name: "nobody" } },
  },
];
const devices = { requests: [{ name: "gpu", exactly: { deviceClassName: "gpu" } }] };

function seed(apiVersion: string, kind: string, weight: number, body: JsonObject | Seed["body"] = {}): Seed {
  return { apiVersion, kind, weight, body: typeof body === "function" ? body : () => body };
}

function definition(name: string): JsonObject {
  const spec = { type: "object", properties: { size: { type: "integer" } } };
  const schema = { openAPIV3Schema: { type: "object", properties: { spec } } };
  return {
    metadata: { name: `things.${name}.example.com` },
    spec: {
      group: `${name}.example.com`,
      scope: "Namespaced",
      names: { kind: "Thing", plural: "things" },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}

const ADMISSION = "admissionregistration.k8s.io/v1";
const FLOW_CONTROL = "flowcontrol.apiserver.k8s.io/v1";
const RBAC = "rbac.authorization.k8s.io/v1";

export const SEEDS: readonly Seed[] = [
  seed("v1", "Pod", 12, { spec: podSpec }),
  seed("v1", "PodTemplate", 2, { template }),
  seed("v1", "ReplicationController", 2, { spec: { template } }),
  seed("apps/v1", "Deployment", 14, { spec: { selector, template } }),
  seed("apps/v1", "StatefulSet", 10, { spec: { selector, template, serviceName: "web" } }),
  seed("apps/v1", "DaemonSet", 6, { spec: { selector, template } }),
  seed("apps/v1", "ReplicaSet", 2, { spec: { selector, template } }),
  seed("batch/v1", "Job", 6, { spec: job }),
  seed("batch/v1", "CronJob", 6, { spec: { schedule: "0 3 * * *", jobTemplate: { spec: job } } }),
  seed("autoscaling/v1", "HorizontalPodAutoscaler", 1, { spec: scaled }),
  seed("autoscaling/v2", "HorizontalPodAutoscaler", 4, { spec: scaled }),
  seed("policy/v1", "PodDisruptionBudget", 1, { spec: { selector } }),

  seed("v1", "Service", 4, { spec: { ports } }),
  seed("v1", "Service", 3, { spec: { ports, selector: labels, type: "LoadBalancer" } }),
  seed("v1", "Service", 1, { spec: { clusterIP: "None" } }),
  seed("v1", "Endpoints", 1),
  seed("discovery.k8s.io/v1", "EndpointSlice", 1, { addressType: "IPv4" }),
  seed("networking.k8s.io/v1", "Ingress", 2, { spec: { rules: [{ host: "web.example.com" }] } }),
  seed("networking.k8s.io/v1", "IngressClass", 1, { spec: { controller: "example.com/ingress" } }),
  seed("networking.k8s.io/v1", "NetworkPolicy", 3, { spec: { podSelector: {} } }),

  seed("v1", "ConfigMap", 1),
  seed("v1", "Secret", 1),
  seed("v1", "ServiceAccount", 1),
  seed("v1", "Namespace", 1),
  seed("v1", "LimitRange", 2, { spec: { limits: [{ type: "Container" }] } }),
  seed("v1", "ResourceQuota", 1),
  seed("coordination.k8s.io/v1", "Lease", 1),
  seed("scheduling.k8s.io/v1", "PriorityClass", 1, { value: 10 }),
  seed("node.k8s.io/v1", "RuntimeClass", 1, { handler: "sandbox" }),

  seed("v1", "PersistentVolumeClaim", 2, {
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: storage } },
  }),
  seed("v1", "PersistentVolume", 4, {
    spec: { accessModes: ["ReadWriteOnce"], capacity: storage, hostPath: { path: "/srv" } },
  }),
  seed("storage.k8s.io/v1", "StorageClass", 1, { provisioner: "example.com/disks" }),
  seed("storage.k8s.io/v1", "CSIDriver", 1, { spec: {} }),
  seed("storage.k8s.io/v1", "VolumeAttributesClass", 1, { driverName: "disks", parameters: { speed: "fast" } }),
  seed("resource.k8s.io/v1", "DeviceClass", 1, { spec: {} }),
  seed("resource.k8s.io/v1", "ResourceClaim", 1, { spec: { devices } }),
  seed("resource.k8s.io/v1", "ResourceClaimTemplate", 1, { spec: { spec: { devices } } }),

  seed(RBAC, "Role", 1),
  seed(RBAC, "ClusterRole", 1),
  seed(RBAC, "RoleBinding", 1, binding),
  seed(RBAC, "ClusterRoleBinding", 1, binding),
  seed(ADMISSION, "MutatingWebhookConfiguration", 2, { webhooks }),
  seed(ADMISSION, "ValidatingWebhookConfiguration", 2, { webhooks }),
  seed(ADMISSION, "ValidatingAdmissionPolicy", 1, {
    spec: { matchConstraints: { resourceRules: rules }, validations: [{ expression: "true" }] },
  }),
  seed(ADMISSION, "ValidatingAdmissionPolicyBinding", 1, { spec: { policyName: "none", validationActions: ["Deny"] } }),
  seed(FLOW_CONTROL, "FlowSchema", 1, { spec: { priorityLevelConfiguration: { name: "catch-all" } } }),
  seed(FLOW_CONTROL, "PriorityLevelConfiguration", 1, {
    spec: { type: "Limited", limited: { limitResponse: { type: "Queue", queuing: {} } } },
  }),
  seed("apiextensions.k8s.io/v1", "CustomResourceDefinition", 2, definition),
  seed("apiregistration.k8s.io/v1", "APIService", 1, (name) => ({
    metadata: { name: `v1.${name}.example.com` },
    spec: { group: `${name}.example.com`, version: "v1", groupPriorityMinimum: 100, versionPriority: 10 },
  })),
];
