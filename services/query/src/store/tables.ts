import type { DriftStatus, SyncStatus } from "@driftline/model";
import type { Generated } from "kysely";
import type { Statement } from "../record/entry.ts";

// The rows of the tables that the migrations make, which say what each column means.

export interface MarkRow {
  readonly number: number;
  readonly revision: number;
  readonly epoch: number;
  readonly sequence: number;
  readonly last_id: number;
  readonly last_at: number;
  readonly heard_at: number | null;
  readonly restating_since: number | null;
  readonly audited_at: number | null;
}

export interface EntryRow {
  readonly id: number;
  readonly at: number;
  readonly ends: boolean;
  readonly subject: string;
  readonly kind: Statement["kind"];
  readonly snapshot: string | null;
  readonly body: string;
}

export interface SnapshotRow {
  readonly hash: string;
  readonly body: string;
}

export interface AuditedWriteRow {
  readonly subject: string;
  readonly at: number;
  readonly audit_id: string;
  readonly body: string;
}

export interface HeadRow {
  readonly subject: string;
  readonly parent: string;
  readonly entry: number;
  readonly first_at: number;
  readonly ended_at: number;
  readonly fingerprint: string;
  readonly sort_key: string | null;
}

export interface ApplicationRow {
  readonly subject: string;
  readonly cluster: string;
  readonly name: string;
  readonly entry: number;
  readonly sync: SyncStatus | null;
  readonly drift_since: number | null;
  /** In the order of `RESOURCE_STATUSES`. */
  readonly counts: readonly number[];
}

export interface GapRow {
  readonly id: number;
  readonly cluster: string;
  readonly entry: number;
  readonly started_at: number;
  readonly ended_at: number | null;
}

/** Changes and episodes are filtered and paged by the same columns. */
export interface ChangeRow {
  readonly id: number;
  readonly at: number;
  readonly cluster: string;
  readonly application: string;
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly manager: string | null;
  readonly user_name?: string | null;
}

export interface EpisodeRow extends ChangeRow {
  readonly closed_at: number | null;
  readonly entry: number;
  readonly version: number | null;
  readonly ordinal: number;
  readonly status: DriftStatus;
  readonly drift_group: string | null;
}

/** An hour, a minute and a second. */
export const TALLY_SPANS = [3_600_000, 60_000, 1_000] as const;

export interface TallyRow {
  readonly span: (typeof TALLY_SPANS)[number];
  readonly at: number;
  readonly opened: number;
  readonly closed: number;
}

export interface AttributionRow {
  readonly version: number;
  readonly entry: number;
  readonly at: number;
  readonly user_name: string | null;
}

export interface EventRow {
  readonly id: number;
  readonly at: number;
  readonly body: string;
}

export interface Tables {
  readonly partitions: { readonly [column in keyof MarkRow]: Generated<MarkRow[column]> } & {
    readonly cluster: string;
    readonly name_json: string;
    readonly confirmed_at: Generated<Date | null>;
    readonly pruned_id: Generated<number>;
  };
  readonly schema_migrations: { readonly name: string };
  readonly entries: EntryRow;
  readonly snapshots: SnapshotRow & { readonly size: number };
  readonly audited_writes: AuditedWriteRow & { readonly stored_at: Generated<Date> };
  readonly events: EventRow;
  readonly event_cursors: { readonly consumer: string; readonly event: number };
  readonly retention: { readonly horizon: number };
  readonly heads: HeadRow;
  readonly applications: ApplicationRow;
  readonly gaps: GapRow;
  readonly changes: ChangeRow;
  readonly episodes: EpisodeRow;
  readonly episode_tallies: TallyRow;
  readonly attributions: AttributionRow;
}
