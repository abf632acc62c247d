import { formatPath, type Step } from "@driftline/model";
import { presentConflict } from "../present/conflict.ts";
import { numberedSubject } from "../record/keys.ts";
import type { ConflictStatement } from "../record/statements.ts";
import type { Draft } from "./draft.ts";
import { pathsOverlap } from "./paths.ts";
import { type RecentChange, type RecordedChange, touches } from "./recent-changes.ts";
import { eventLabels } from "./record-state.ts";

/** A conflict begins with so many rounds within the time, and ends when the time passes with none. */
const ROUNDS = 3;
const WITHIN_MS = 10 * 60_000;
/** These bound the work of one write, and the conflicts that one fight over a whole object makes. */
const MAX_WRITES = 100;
const MAX_FIELDS = 5;

type ManagedWrite = RecentChange & { readonly manager: string };

/** Opens or extends a conflict on each field with which the write completes a round. */
export function followConflicts(draft: Draft, write: RecordedChange): void {
  const { subject, manager, changed = [], applications } = write;
  const writes = draft.state.recent.of(subject).slice(-MAX_WRITES).filter(isManagedUpdate);
  if (manager === undefined || writes.every((other) => other.manager === manager)) return;
  for (const steps of changed.slice(0, MAX_FIELDS)) {
    const onField = writes.filter((other) => other.at >= write.at - WITHIN_MS && touches(other, steps));
    for (const application of applications) followField(draft, write, application, steps, onField);
  }
}

export function endQuietConflicts(draft: Draft): void {
  const { conflicts } = draft.state;
  for (const [object, open] of conflicts) {
    const lasting = open.filter(({ lastRoundAt }) => lastRoundAt > draft.at - WITHIN_MS);
    for (const conflict of open.filter((conflict) => !lasting.includes(conflict)))
      stateConflict(draft, { ...conflict, endedAt: conflict.lastRoundAt }, "driftline.conflict.closed");
    if (lasting.length > 0) conflicts.set(object, lasting);
    else conflicts.delete(object);
  }
}

function isManagedUpdate(change: RecentChange): change is ManagedWrite {
  return change.manager !== undefined && change.changed !== undefined;
}

function followField(
  draft: Draft,
  { subject, cluster, resource, version, at }: RecordedChange,
  application: string,
  steps: readonly Step[],
  writes: readonly ManagedWrite[],
): void {
  const others = draft.state.conflicts.get(subject) ?? [];
  const open = others.find((conflict) => conflict.application === application && pathsOverlap(conflict.steps, steps));
  // A turn is a write over another manager's, and two of them are a round.
  const turns = writes.filter(
    (write, place) => write.manager !== writes[place - 1]?.manager && write.version > (open?.lastRound ?? 0),
  );
  const [first] = turns;
  if (first === undefined || turns.length < 2 * (open === undefined ? ROUNDS : 1)) return;

  const conflict: ConflictStatement = {
    kind: "conflict",
    id: open?.id ?? draft.nextId,
    cluster,
    application,
    resource,
    path: open?.path ?? formatPath(steps),
    steps: open?.steps ?? steps,
    managers: [...new Set([...(open?.managers ?? []), ...turns.map(({ manager }) => manager)])].sort(),
    rounds: (open?.rounds ?? 0) + Math.floor(turns.length / 2),
    startedAt: open?.startedAt ?? first.at,
    endedAt: null,
    lastRound: version,
    lastRoundAt: at,
  };
  draft.state.conflicts.set(subject, open ? others.with(others.indexOf(open), conflict) : [...others, conflict]);
  stateConflict(draft, conflict, open === undefined ? "driftline.conflict.opened" : undefined);
}

function stateConflict(
  draft: Draft,
  conflict: ConflictStatement,
  type: "driftline.conflict.opened" | "driftline.conflict.closed" | undefined,
): void {
  draft.append(numberedSubject("conflict", conflict.id), conflict);
  if (type === undefined) return;
  const { id, ...data } = presentConflict(conflict);
  const labels = eventLabels(draft.state, draft.state.applications.get(conflict.application)?.stated?.verdict);
  draft.announce({ type, data: { ...data, conflict: id, labels } });
}
