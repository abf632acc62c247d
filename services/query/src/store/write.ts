import type { Projection } from "../record/project.ts";
import type { AuditedWriteRow, EntryRow, EventRow, MarkRow, SnapshotRow } from "./tables.ts";

export interface Writes extends Projection {
  readonly marks: readonly MarkRow[];
  readonly snapshots: readonly SnapshotRow[];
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

/** The rows whose bodies follow, in the same order. JSON text has no line break of its own. */
const WITH_BODIES = ["snapshots", "entries", "events"] as const;

const PARAMETERS = [...ARGUMENTS.map(() => "text::json"), ...WITH_BODIES.map(() => "text")];

/** Takes `writeArguments`, and gives the id of the last event that it added as `last_event`. */
export const WRITE_STATEMENT = `select driftline_write(${PARAMETERS.map((type, index) => `$${index + 1}::${type}`).join(", ")}) as last_event`;

export function writeArguments(writes: Partial<Writes>): (string | null)[] {
  const rows: Partial<Record<keyof Writes, readonly unknown[]>> = { ...writes };
  for (const name of WITH_BODIES) rows[name] = writes[name]?.map(({ body: _body, ...row }) => row);
  return [
    ...ARGUMENTS.map((name) => (rows[name]?.length ? JSON.stringify(rows[name]) : null)),
    ...WITH_BODIES.map((name) => writes[name]?.map(({ body }) => body).join("\n") ?? null),
  ];
}
