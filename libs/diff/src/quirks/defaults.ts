/**
 * The defaults of the built-in kinds, which their schemas lack. The oracle holds this table against real API servers.
 * `{}` says that the server makes the struct; what it puts inside stands under the struct's own type.
 */
import { textAt } from "@driftline/model";
import type { Default } from "../shape/shape.ts";
import {
  defaultLimits,
  defaultRequests,
  emptyDirUnlessSourced,
  hostPortOnHostNetwork,
  ipFamilyPolicy,
  jobBackoffLimit,
  jobCompletions,
  onlyIn,
  ownLabels,
  podReplacementPolicy,
  policyTypes,
  pullPolicyFor,
  sibling,
  subjectGroup,
  templateLabels,
} from "./computed-defaults.ts";

type Defaults = { readonly [field: string]: Default };

const CONTAINER: Defaults = {
  imagePullPolicy: pullPolicyFor("image"),
  terminationMessagePath: "/dev/termination-log",
  terminationMessagePolicy: "File",
};
const FILE_MODE: Defaults = { defaultMode: 0o644 };
const TCP: Defaults = { protocol: "TCP" };
const HTTPS: Defaults = { port: 443 };
const MATCH: Defaults = { matchPolicy: "Equivalent", namespaceSelector: {}, objectSelector: {} };
const WEBHOOK: Defaults = { ...MATCH, failurePolicy: "Fail", timeoutSeconds: 10 };
const CEPH: Defaults = { pool: "rbd", user: "admin", keyring: "/etc/ceph/keyring" };
const SCALE_IO: Defaults = { storageMode: "ThinProvisioned", fsType: "xfs" };
const DEVICE_REQUEST: Defaults = { allocationMode: "ExactCount", count: 1 };

const BY_TYPE: { readonly [type: string]: Defaults } = {
  "meta.ObjectMeta": { labels: ownLabels },

  "core.PodSpec": {
    dnsPolicy: "ClusterFirst",
    restartPolicy: "Always",
    schedulerName: "default-scheduler",
    securityContext: {},
    terminationGracePeriodSeconds: 30,
    enableServiceLinks: onlyIn("Pod", true),
    serviceAccountName: onlyIn("Pod", "default"),
    preemptionPolicy: onlyIn("Pod", "PreemptLowerPriority"),
  },
  "core.Container": CONTAINER,
  "core.EphemeralContainer": CONTAINER,
  "core.ContainerPort": { ...TCP, hostPort: hostPortOnHostNetwork },
  "core.ResourceRequirements": { requests: onlyIn("Pod", sibling("limits")) },
  "core.Probe": { timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 },
  "core.HTTPGetAction": { path: "/", scheme: "HTTP", port: 0 },
  "core.TCPSocketAction": { port: 0 },
  "core.ObjectFieldSelector": { apiVersion: "v1" },
  "core.ResourceFieldSelector": { divisor: "0" },

  "core.Volume": { emptyDir: emptyDirUnlessSourced },
  "core.ConfigMapVolumeSource": FILE_MODE,
  "core.DownwardAPIVolumeSource": FILE_MODE,
  "core.ProjectedVolumeSource": FILE_MODE,
  "core.SecretVolumeSource": FILE_MODE,
  "core.ServiceAccountTokenProjection": { expirationSeconds: 3600 },
  "core.HostPathVolumeSource": { type: "" },
  "core.ImageVolumeSource": { pullPolicy: pullPolicyFor("reference") },
  "core.RBDVolumeSource": CEPH,
  "core.RBDPersistentVolumeSource": CEPH,
  "core.ScaleIOVolumeSource": SCALE_IO,
  "core.ScaleIOPersistentVolumeSource": SCALE_IO,
  "core.PersistentVolumeSpec": { persistentVolumeReclaimPolicy: "Retain", volumeMode: "Filesystem" },
  "core.PersistentVolumeClaimSpec": {
    volumeMode: "Filesystem",
    dataSource: onlyIn("PersistentVolumeClaim", sibling("dataSourceRef")),
    dataSourceRef: onlyIn("PersistentVolumeClaim", sibling("dataSource")),
  },

  "core.ServiceSpec": {
    type: "ClusterIP",
    sessionAffinity: "None",
    sessionAffinityConfig: {},
    externalTrafficPolicy: "Cluster",
    internalTrafficPolicy: "Cluster",
    allocateLoadBalancerNodePorts: true,
    ipFamilyPolicy,
    clusterIPs: ({ self }) => (self.clusterIP ? [self.clusterIP] : undefined),
  },
  "core.ServicePort": { ...TCP, targetPort: sibling("port") },
  "core.SessionAffinityConfig": { clientIP: {} },
  "core.ClientIPConfig": { timeoutSeconds: 10_800 },
  "core.EndpointPort": TCP,
  "discovery.EndpointPort": { ...TCP, name: "" },
  "networking.NetworkPolicySpec": { policyTypes },
  "networking.NetworkPolicyPort": TCP,
  "networking.HTTPIngressPath": { pathType: "ImplementationSpecific" },
  "networking.IngressClassParametersReference": { scope: "Cluster" },

  "core.Secret": { type: "Opaque" },
  "core.LimitRangeItem": { default: defaultLimits, defaultRequest: defaultRequests },
  "core.NamespaceSpec": { finalizers: ["kubernetes"] },
  "core.ReplicationControllerSpec": { replicas: 1, selector: templateLabels },

  "apps.DeploymentSpec": { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 },
  "apps.DeploymentStrategy": { type: "RollingUpdate", rollingUpdate: {} },
  "apps.RollingUpdateDeployment": { maxSurge: "25%", maxUnavailable: "25%" },
  "apps.ReplicaSetSpec": { replicas: 1 },
  "apps.DaemonSetSpec": { revisionHistoryLimit: 10 },
  "apps.DaemonSetUpdateStrategy": { type: "RollingUpdate", rollingUpdate: {} },
  "apps.RollingUpdateDaemonSet": { maxSurge: 0, maxUnavailable: 1 },
  "apps.StatefulSetSpec": {
    replicas: 1,
    revisionHistoryLimit: 10,
    podManagementPolicy: "OrderedReady",
    persistentVolumeClaimRetentionPolicy: {},
  },
  "apps.StatefulSetUpdateStrategy": { type: "RollingUpdate", rollingUpdate: {} },
  "apps.RollingUpdateStatefulSetStrategy": { partition: 0, maxUnavailable: 1 },
  "apps.StatefulSetPersistentVolumeClaimRetentionPolicy": { whenDeleted: "Retain", whenScaled: "Retain" },

  "batch.JobSpec": {
    parallelism: onlyIn("Job", 1),
    completions: onlyIn("Job", jobCompletions),
    backoffLimit: onlyIn("Job", jobBackoffLimit),
    completionMode: onlyIn("Job", "NonIndexed"),
    suspend: onlyIn("Job", false),
    manualSelector: onlyIn("Job", false),
    podReplacementPolicy: onlyIn("Job", podReplacementPolicy),
  },
  "batch.PodFailurePolicyOnPodConditionsPattern": { status: "True" },
  "batch.CronJobSpec": {
    concurrencyPolicy: "Allow",
    suspend: false,
    successfulJobsHistoryLimit: 3,
    failedJobsHistoryLimit: 1,
  },

  "autoscaling.HorizontalPodAutoscalerSpec": {
    minReplicas: 1,
    targetCPUUtilizationPercentage: 80,
    metrics: [{ type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 80 } } }],
  },
  // Left by servers that store an autoscaler as v1.
  "autoscaling.MetricTarget": { value: ({ self }) => (self.averageValue ? "0" : undefined) },
  "autoscaling.HorizontalPodAutoscalerBehavior": {
    scaleUp: () => ({
      stabilizationWindowSeconds: 0,
      selectPolicy: "Max",
      policies: [
        { type: "Pods", value: 4, periodSeconds: 15 },
        { type: "Percent", value: 100, periodSeconds: 15 },
      ],
    }),
    scaleDown: () => ({ selectPolicy: "Max", policies: [{ type: "Percent", value: 100, periodSeconds: 15 }] }),
  },

  "rbac.RoleRef": { apiGroup: "rbac.authorization.k8s.io" },
  "rbac.Subject": { apiGroup: subjectGroup },
  "scheduling.PriorityClass": { preemptionPolicy: "PreemptLowerPriority" },

  "storage.StorageClass": { reclaimPolicy: "Delete", volumeBindingMode: "Immediate" },
  "storage.CSIDriverSpec": {
    attachRequired: true,
    podInfoOnMount: false,
    storageCapacity: false,
    requiresRepublish: false,
    seLinuxMount: false,
    fsGroupPolicy: "ReadWriteOnceWithFSType",
    volumeLifecycleModes: ["Persistent"],
  },

  "admissionregistration.ValidatingWebhook": WEBHOOK,
  "admissionregistration.MutatingWebhook": { ...WEBHOOK, reinvocationPolicy: "Never" },
  "admissionregistration.ServiceReference": HTTPS,
  "admissionregistration.RuleWithOperations": { scope: "*" },
  "admissionregistration.NamedRuleWithOperations": { scope: "*" },
  "admissionregistration.MatchResources": MATCH,
  "admissionregistration.ValidatingAdmissionPolicySpec": { failurePolicy: "Fail" },
  "admissionregistration.MutatingAdmissionPolicySpec": { failurePolicy: "Fail" },
  "admissionregistration.ParamRef": { parameterNotFoundAction: "Deny" },

  "apiextensions.CustomResourceDefinitionSpec": { conversion: {} },
  "apiextensions.CustomResourceConversion": { strategy: "None" },
  "apiextensions.CustomResourceDefinitionNames": {
    singular: ({ self }) => textAt(self, ["kind"])?.toLowerCase(),
    listKind: ({ self }) => `${textAt(self, ["kind"])}List`,
  },
  "apiextensions.ServiceReference": HTTPS,
  "apiregistration.ServiceReference": HTTPS,

  "flowcontrol.FlowSchemaSpec": { matchingPrecedence: 1000 },
  "flowcontrol.ExemptPriorityLevelConfiguration": { nominalConcurrencyShares: 0, lendablePercent: 0 },
  "flowcontrol.LimitedPriorityLevelConfiguration": { nominalConcurrencyShares: 30, lendablePercent: 0 },
  "flowcontrol.QueuingConfiguration": { queues: 64, handSize: 8, queueLengthLimit: 50 },

  "resource.ExactDeviceRequest": DEVICE_REQUEST,
  "resource.DeviceSubRequest": DEVICE_REQUEST,
};

export const DEFAULTS: ReadonlyMap<string, Default> = new Map(
  Object.entries(BY_TYPE).flatMap(([type, fields]) =>
    Object.entries(fields).map(([name, value]) => [`${type}.${name}`, value] as const),
  ),
);
