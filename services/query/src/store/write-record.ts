import { endsSubject, type RecordEntry } from "@driftline/history";
import { type Snapshot, stringifyJson } from "@driftline/model";
import { type Write, write } from "./commit.ts";
import type { AuditedWriteRow, EntryRow, EventRow, MarkRow } from "./tables.ts";

// The statements for the tables that a rebuild cannot make anew. Each gives none if it has no rows.

/** Moves each partition on from the revision that its writer read. If another writer was first, the commit fails. */
export function writeMarks(marks: readonly MarkRow[]): Write[] {
  const text = `
    with moved as (
      update partitions p
      set revision = p.revision + 1, epoch = m.epoch, sequence = m.sequence, last_id = m.last_id, last_at = m.last_at,
          heard_at = m.heard_at, restating_since = m.restating_since, audited_at = m.audited_at,
          confirmed_at = case when m.heard_at is distinct from p.heard_at then now() else p.confirmed_at end
      from json_populate_recordset(null::partitions, $1::text::json) m
      where p.number = m.number and p.revision = m.revision
      returning 1
    )
    select driftline_overtaken() from moved having count(*) <> $2::text::integer`;
  return marks.length === 0 ? [] : [write(text, JSON.stringify(marks), String(marks.length))];
}

/** In the order of their hashes, or two writers that store the same ones could deadlock. */
export function writeSnapshots(snapshots: readonly Snapshot[]): Write[] {
  const sorted = snapshots.toSorted((left, right) => (left.hash < right.hash ? -1 : 1));
  return writeWithBodies(
    `insert into snapshots
     select hash, octet_length(line), line
     from rows from (json_to_recordset($1::text::json) as (hash text), ${LINES}) as s(hash, line)
     on conflict do nothing`,
    sorted.map(({ hash, json }) => [{ hash }, json]),
  );
}

export function writeEntries(entries: readonly RecordEntry[]): Write[] {
  return writeWithBodies(
    `insert into entries
     select id, at, ends, subject, kind, snapshot, line
     from rows from (json_populate_recordset(null::entries, $1::text::json), ${LINES})
       as e(id, at, ends, subject, kind, snapshot, body, line)`,
    entries.map((entry) => [entryRow(entry), entry.body ?? stringifyJson(entry.statement)]),
  );
}

export function writeAuditedWrites(rows: readonly AuditedWriteRow[]): Write[] {
  const text = `
    insert into audited_writes (subject, at, audit_id, body)
    select subject, at, audit_id, body from json_populate_recordset(null::audited_writes, $1::text::json)
    on conflict do nothing`;
  return rows.length === 0 ? [] : [write(text, JSON.stringify(rows))];
}

/**
 * Adds events to the outbox, and gives the id of the last as `last_event`. These come last in a commit: their lock is
 * held until it ends, so that ids follow commit order.
 */
export function writeEvents(events: readonly Omit<EventRow, "id">[]): Write[] {
  return writeWithBodies(
    `with added as (
       insert into events
       select (select driftline_last_event_id()) + place, at, line
       from rows from (json_to_recordset($1::text::json) as (at bigint), ${LINES}) with ordinality as e(at, line, place)
       returning id
     )
     select max(id) as last_event, pg_notify('driftline_events', max(id)::text) from added`,
    events.map(({ at, body }) => [{ at }, body]),
  );
}

const LINES = "string_to_table($2::text, chr(10))";

/**
 * Bodies travel apart from their rows, one a line, so that they are neither escaped nor parsed. A line break in one
 * leaves a line over, whose row of nulls Postgres refuses.
 */
function writeWithBodies(text: string, rows: readonly (readonly [row: object, body: string])[]): Write[] {
  if (rows.length === 0) return [];
  return [write(text, JSON.stringify(rows.map(([row]) => row)), rows.map(([, body]) => body).join("\n"))];
}

function entryRow({ id, at, subject, statement }: RecordEntry): Omit<EntryRow, "body"> {
  const snapshot = statement.kind === "object" ? statement.hash : null;
  return { id, at, ends: endsSubject(statement), subject, kind: statement.kind, snapshot };
}
