export { Bus, type BusOptions } from "./bus.ts";
export { consumeFindings, type FindingsBatch, type FindingsStore } from "./findings-reader.ts";
export type { Mark } from "./frame.ts";
export { type Leadership, lead } from "./leader.ts";
export { ObservationWriter, type ObservationWriterOptions, type RelistCause } from "./observation-writer.ts";
export { clustersWithLog } from "./partitions.ts";
export { agentPermissions } from "./permissions.ts";
export type { NatsSettings } from "./settings.ts";
