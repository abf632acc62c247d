export type { KnownCluster, Origin, SourcesConfig, SourcesOptions } from "./contract.ts";
export { DISCOVERY_KINDS, isHelmReleaseRecord } from "./discovery-kinds.ts";
export { decodeHelmRelease, type HelmRelease } from "./helm-record.ts";
