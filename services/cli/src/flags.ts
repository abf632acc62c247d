/** What each command's options parse to. */
import type { operations, Sent } from "@driftline/api";

export interface KubeFlags {
  readonly config?: string;
  readonly kubeconfig?: string;
  readonly context?: string;
}

/** What every command takes that reads clusters and sources for itself. */
export interface PassFlags extends KubeFlags {
  readonly cluster?: readonly string[];
  readonly namespace?: string;
  readonly explain?: boolean;
}

export const DIFF_FORMATS = ["json", "yaml", "wide", "markdown", "junit", "undo"] as const;

export const FAIL_ON = ["overwrite", "cluster", "critical", "any"] as const;
export type FailOn = (typeof FAIL_ON)[number];

export interface DiffFlags extends PassFlags {
  readonly revision?: string;
  readonly checkout?: string;
  readonly repository?: string;
  readonly whole?: boolean;
  readonly failOn?: FailOn;
  readonly filename?: readonly string[];
  readonly live?: readonly string[];
  readonly name?: string;
  readonly suggestRules?: boolean;
  readonly output?: (typeof DIFF_FORMATS)[number];
}

export interface ClientFlags {
  readonly server: string;
  readonly cluster?: string;
}

/** The filters of a list are those of the API, which checks them. */
type Filters<Name extends keyof typeof operations> = Omit<Sent<(typeof operations)[Name]>, "labelSelector"> & {
  readonly selector?: string;
};

export interface StatusFlags extends ClientFlags, Filters<"listApplications"> {
  readonly by?: "manager" | "field";
  readonly groups?: boolean;
  readonly unmanaged?: boolean;
  readonly output?: "json" | "yaml" | "wide";
}

export interface HistoryFlags extends ClientFlags, Filters<"listDrifts"> {
  readonly deploys?: boolean;
  readonly conflicts?: boolean;
  readonly coverage?: boolean;
  readonly people?: boolean;
  readonly changes?: boolean;
  readonly gaps?: boolean;
  readonly output?: "json" | "yaml" | "wide" | "csv" | "jsonl";
}

export interface TreeFlags extends ClientFlags {
  readonly at?: string;
  readonly output?: "json" | "yaml" | "wide";
}

export interface ShowFlags extends Omit<TreeFlags, "output"> {
  readonly output?: TreeFlags["output"] | "undo";
  readonly context?: string;
  readonly namespace?: string;
  readonly since?: string;
  readonly versions?: boolean;
  readonly explain?: boolean;
  readonly hidden?: boolean;
  readonly suggestRules?: boolean;
}

export interface CompareFlags extends ClientFlags {
  readonly with?: string;
  readonly output?: "json" | "yaml" | "csv";
}

export interface ImagesFlags extends ClientFlags, Filters<"listImages"> {
  readonly output?: "json" | "yaml" | "csv";
}

export interface AckFlags extends ClientFlags {
  readonly namespace?: string;
  /** In milliseconds. */
  readonly for?: number;
  readonly until?: string;
  readonly reason?: string;
  readonly withdraw?: boolean;
  readonly list?: boolean;
  readonly all?: boolean;
  readonly output?: "json" | "yaml";
}

export interface WatchFlags extends ClientFlags {
  readonly type?: string;
  readonly after?: number;
  readonly output?: "json" | "wide";
}

export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;

export interface ListenFlags {
  readonly host: string;
  readonly port: number;
  readonly logLevel: (typeof LOG_LEVELS)[number];
}

export interface HooksFlags {
  readonly hooksPort?: number;
  readonly hooksCert?: string;
  readonly hooksKey?: string;
}

export interface CollectorFlags extends ListenFlags, KubeFlags, HooksFlags {
  readonly name: string;
  readonly cacheDir?: string;
}

export interface QueryFlags extends ListenFlags {
  readonly config?: string;
  readonly migrate?: boolean;
  readonly allowUnauthenticated?: boolean;
}

export interface TokenFlags {
  readonly acknowledge?: boolean;
  readonly cluster?: readonly string[];
  readonly application?: readonly string[];
  readonly output?: "json";
}

export const SHELLS = ["bash", "zsh", "fish"] as const;
export type Shell = (typeof SHELLS)[number];

export interface DoctorFlags extends KubeFlags {
  readonly server?: string;
  readonly output?: "json" | "yaml";
}

export interface AcceptFlags extends PassFlags {
  readonly reason?: string;
  readonly until?: string;
  readonly dryRun?: boolean;
}

export interface ArgoRulesFlags extends PassFlags {
  readonly output?: "json" | "yaml";
}
