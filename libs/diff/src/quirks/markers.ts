/** Labels, annotations and fields that record an operation, or Kubernetes' own books, and configure nothing. */
import { LAST_APPLIED_ANNOTATION } from "@driftline/model";

/** Server-set metadata in all but place: not compared even if the source, being an export, declares it. */
export const BOOKKEEPING_ANNOTATIONS: ReadonlySet<string> = new Set([
  LAST_APPLIED_ANNOTATION,
  "autoscaling.alpha.kubernetes.io/conditions",
  "autoscaling.alpha.kubernetes.io/current-metrics",
  "batch.kubernetes.io/job-tracking",
  "control-plane.alpha.kubernetes.io/leader",
  "deployment.kubernetes.io/desired-replicas",
  "deployment.kubernetes.io/max-replicas",
  "deployment.kubernetes.io/revision",
  "deployment.kubernetes.io/revision-history",
  "deprecated.daemonset.template.generation",
  "endpoints.kubernetes.io/last-change-trigger-time",
  "kubernetes.io/limit-ranger",
  "kubernetes.io/service-account.uid",
  "pv.kubernetes.io/bind-completed",
  "pv.kubernetes.io/bound-by-controller",
  "volume.beta.kubernetes.io/storage-provisioner",
  "volume.kubernetes.io/selected-node",
  "volume.kubernetes.io/storage-provisioner",
]);

/** The server makes these from a Job's name and uid. */
export const JOB_LABELS: ReadonlySet<string> = new Set([
  "batch.kubernetes.io/controller-uid",
  "batch.kubernetes.io/job-name",
  "controller-uid",
  "job-name",
]);

const MARKER_ANNOTATIONS: ReadonlySet<string> = new Set([
  "argocd.argoproj.io/application-set-refresh",
  "argocd.argoproj.io/hydrate",
  "argocd.argoproj.io/refresh",
  "cattle.io/timestamp",
  "cnpg.io/reloadedAt",
  "external-secrets.io/force-sync",
  "force-sync",
  "kargo.akuity.io/refresh",
  "kubernetes.io/change-cause",
  "reconcile.fluxcd.io/forceAt",
  "reconcile.fluxcd.io/requestedAt",
  "reconcile.fluxcd.io/resetAt",
  "strimzi.io/force-renew",
  "strimzi.io/force-replace",
  "strimzi.io/manual-rolling-update",
  "strimzi.io/restart",
  "strimzi.io/restart-task",
]);

/** kubectl, consoles and operators each put `restartedAt` under a prefix of their own. */
export function isMarkerAnnotation(key: string): boolean {
  return MARKER_ANNOTATIONS.has(key) || /(^|\/)restartedAt$/.test(key);
}

/** By `group/Kind`, the path of a field that asks an operator to do something once. */
export const MARKER_FIELDS: ReadonlyMap<string, readonly string[]> = new Map([
  ["argoproj.io/Application", ["operation"]],
  ["argoproj.io/Rollout", ["spec", "restartAt"]],
]);
