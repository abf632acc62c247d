import { diffArrays } from "diff";
import type { YamlLine } from "./yaml-lines.ts";

/** A row of a side-by-side diff. A side is absent where only the other has a line. */
export interface DiffRow {
  readonly left?: YamlLine;
  readonly right?: YamlLine;
  readonly changed: boolean;
}

/** Aligning is quadratic in the number of edits. Past this many, the differing middle is shown as replaced. */
const MOST_EDITS = 2000;

export function diffRows(left: readonly YamlLine[], right: readonly YamlLine[]): DiffRow[] {
  const rows: DiffRow[] = [];
  let leftAt = 0;
  let rightAt = 0;
  for (const { removed, added, kept } of hunks(left.map(textOf), right.map(textOf))) {
    for (let at = 0; at < Math.max(removed, added); at++) {
      rows.push({
        left: at < removed ? left[leftAt++] : undefined,
        right: at < added ? right[rightAt++] : undefined,
        changed: true,
      });
    }
    for (let at = 0; at < kept; at++) rows.push({ left: left[leftAt++], right: right[rightAt++], changed: false });
  }
  return rows;
}

function textOf({ text }: YamlLine): string {
  return text;
}

/** Counts of lines: those that differ, then the common ones that follow them. */
interface Hunk {
  readonly removed: number;
  readonly added: number;
  readonly kept: number;
}

function hunks(left: string[], right: string[]): Hunk[] {
  const changes = diffArrays(left, right, { maxEditLength: MOST_EDITS });
  if (!changes) {
    const { head, tail } = commonEnds(left, right);
    return [
      { removed: 0, added: 0, kept: head },
      { removed: left.length - head - tail, added: right.length - head - tail, kept: tail },
    ];
  }
  const found: Hunk[] = [];
  let removed = 0;
  let added = 0;
  for (const change of changes) {
    if (change.removed) removed += change.count;
    else if (change.added) added += change.count;
    else {
      found.push({ removed, added, kept: change.count });
      removed = added = 0;
    }
  }
  return [...found, { removed, added, kept: 0 }];
}

/** How many items the two share at the start, and how many more at the end. */
export function commonEnds(left: ArrayLike<string>, right: ArrayLike<string>): { head: number; tail: number } {
  const shorter = Math.min(left.length, right.length);
  let head = 0;
  while (head < shorter && left[head] === right[head]) head++;
  let tail = 0;
  while (head + tail < shorter && left[left.length - 1 - tail] === right[right.length - 1 - tail]) tail++;
  return { head, tail };
}

/** The position of the last row that shows, on that side, the value at the pointer or a part of it; else -1. */
export function lastRowOf(rows: readonly DiffRow[], side: "left" | "right", pointer: string): number {
  const inside = `${pointer}/`;
  const shows = (row: DiffRow): boolean => row[side]?.pointer === pointer || !!row[side]?.pointer.startsWith(inside);
  const lastChanged = rows.findLastIndex((row) => row.changed && shows(row));
  return lastChanged >= 0 ? lastChanged : rows.findLastIndex(shows);
}
