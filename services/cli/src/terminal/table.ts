import { dim, type Line, plain, type Span } from "./line.ts";

/** One very long name must not push every other row's columns off the screen. */
const WIDEST_COLUMN = 72;

/** Rows in aligned columns, as kubectl prints them. With no headings there is no heading row. */
export function table(headings: readonly string[], rows: readonly (readonly Span[])[]): Line[] {
  const all = headings.length > 0 ? [headings.map(dim), ...rows] : rows;
  const widths: number[] = [];
  for (const row of all) {
    row.forEach((cell, at) => {
      widths[at] = Math.max(widths[at] ?? 0, Math.min(widthOf(cell), WIDEST_COLUMN));
    });
  }
  return all.map((row) => {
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
