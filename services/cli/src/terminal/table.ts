import { dim, indent, type Line, plain, type Span } from "./line.ts";

/** One very long name must not push every other row's columns off the screen. */
const WIDEST_COLUMN = 72;

/** A table as kubectl prints one. `rowOf` gives an item's cells by their headings; its details go below its row. */
export function table<Item>(
  items: readonly Item[],
  rowOf: (item: Item) => Readonly<Record<string, Span>>,
  detailsOf?: (item: Item) => readonly Line[],
): Line[] {
  const rows = items.map(rowOf);
  if (rows[0] === undefined) return [];
  const [headings = [], ...lines] = aligned([Object.keys(rows[0]).map(dim), ...rows.map((row) => Object.values(row))]);
  return [headings, ...items.flatMap((item, at) => [lines[at] ?? [], ...indent(4, detailsOf?.(item) ?? [])])];
}

export function aligned(rows: readonly Line[]): Line[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, at) => {
      widths[at] = Math.max(widths[at] ?? 0, Math.min(widthOf(cell), WIDEST_COLUMN));
    });
  }
  return rows.map((row) => {
    const last = row.findLastIndex((cell) => widthOf(cell) > 0);
    return row
      .slice(0, last + 1)
      .flatMap((cell, at) =>
        at === last ? [cell] : [cell, " ".repeat(Math.max((widths[at] ?? 0) - widthOf(cell), 0) + 3)],
      );
  });
}

function widthOf(cell: Span): number {
  return plain([cell]).length;
}
