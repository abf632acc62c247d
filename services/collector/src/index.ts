export { KubeconfigError } from "@driftline/kube";
export type { CollectorOptions, HooksTls, RunningCollector } from "./collector-options.ts";
export { startCollector } from "./start-collector.ts";
