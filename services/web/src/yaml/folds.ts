import { parsePointer } from "@driftline/model";
import type { DiffRow } from "./diff-rows.ts";

/** Rows `from` up to but not including `to`, either shown or folded away. */
export interface Stretch {
  readonly folded: boolean;
  readonly from: number;
  readonly to: number;
}

const CONTEXT = 2;
const SHORTEST_FOLD = 3;

/** Folds the unchanged rows that are far from any changed or pinned one. */
export function foldRows(rows: readonly DiffRow[], pinned: ReadonlySet<number> = new Set()): Stretch[] {
  const shown = rows.map(() => false);
  rows.forEach((row, at) => {
    if (row.changed || pinned.has(at)) shown.fill(true, Math.max(at - CONTEXT, 0), at + CONTEXT + 1);
  });
  const stretches: Stretch[] = [];
  for (let from = 0; from < rows.length; ) {
    const next = shown.indexOf(!shown[from], from);
    const to = next < 0 ? rows.length : next;
    const folded = !shown[from] && to - from >= SHORTEST_FOLD;
    const previous = stretches.at(-1);
    if (previous?.folded === folded) stretches[stretches.length - 1] = { ...previous, to };
    else stretches.push({ folded, from, to });
    from = to;
  }
  return stretches;
}

/** What holds the change after a fold that ends at `to`, since the fold hides it: `spec › template › spec`. */
export function foldedPlace(rows: readonly DiffRow[], to: number): string {
  const next = rows.slice(to, to + CONTEXT + 1).find(({ changed }) => changed);
  const steps = parsePointer((next?.right ?? next?.left)?.pointer ?? "") ?? [];
  return steps.slice(0, -1).join(" › ");
}
