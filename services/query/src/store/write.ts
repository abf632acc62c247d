import type { Projection } from "../record/project.ts";
import type { PackedSnapshot } from "./snapshots.ts";
import type { AuditedWriteRow, EntryRow, EventRow, MarkRow } from "./tables.ts";

export interface Writes extends Projection {
  readonly marks: readonly MarkRow[];
  readonly snapshots: readonly PackedSnapshot[];
  readonly entries: readonly EntryRow[];
  readonly auditedWrites: readonly AuditedWriteRow[];
  /** Their ids count from 1, and are added to that of the outbox's last event. */
  readonly events: readonly EventRow[];
}

/** In the order of the function's arguments. */
const ARGUMENTS: readonly (keyof Writes)[] = [
  "marks",
  "snapshots",
  "entries",
  "auditedWrites",
  "heads",
  "applications",
  "gaps",
  "changes",
  "replacedEpisodes",
  "episodes",
  "attributions",
  "events",
];

/** Takes `writeArguments`, and gives the id of the last event that it added as `last_event`. */
export const WRITE_STATEMENT = `select driftline_write(${ARGUMENTS.map((_, index) => `$${index + 1}::text::json`).join(", ")}) as last_event`;

export function writeArguments(writes: Partial<Writes>): (string | null)[] {
  return ARGUMENTS.map((name) => (writes[name]?.length ? JSON.stringify(writes[name]) : null));
}
