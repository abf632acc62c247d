export { ApplicationSources } from "./application-sources.ts";
export type { KnownCluster, Origin, SourcesConfig, SourcesOptions } from "./contract.ts";
export { DISCOVERY_KINDS, isHelmReleaseRecord } from "./discovery-kinds.ts";
export { decodeHelmRelease, type HelmRelease } from "./helm/record.ts";
export { readManifestPath } from "./read-manifest-path.ts";
