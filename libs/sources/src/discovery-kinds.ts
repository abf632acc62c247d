import type { DiscoveryTool, GroupKind, KubeObject } from "@driftline/model";

export interface DiscoveryKind extends GroupKind {
  readonly tools: readonly DiscoveryTool[];
}

/** The kinds from which applications are discovered, each at its preferred version. */
export const DISCOVERY_KINDS: readonly DiscoveryKind[] = [
  { group: "", kind: "Secret", tools: ["argocd", "flux", "helm"] },
  { group: "", kind: "ConfigMap", tools: ["argocd", "flux", "helm"] },
  { group: "argoproj.io", kind: "Application", tools: ["argocd"] },
  { group: "kustomize.toolkit.fluxcd.io", kind: "Kustomization", tools: ["flux"] },
  { group: "helm.toolkit.fluxcd.io", kind: "HelmRelease", tools: ["flux"] },
  { group: "source.toolkit.fluxcd.io", kind: "GitRepository", tools: ["flux"] },
];

/** Is this a Secret or ConfigMap in which Helm keeps a revision of a release? */
export function isHelmReleaseRecord({ apiVersion, kind, metadata }: KubeObject): boolean {
  return (
    apiVersion === "v1" &&
    (kind === "Secret" || kind === "ConfigMap") &&
    metadata.labels?.owner === "helm" &&
    metadata.name.startsWith("sh.helm.release.v1.")
  );
}
