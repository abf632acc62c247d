import type { RecordEntry } from "../record/statements.ts";

type Column<Row> = keyof Row & string;

/** What a new row does to those that are stored. */
export type WriteMode<Row> =
  /** Nothing: no row is stated twice. */
  | { readonly kind: "append" }
  /** It overwrites the row with the same key, except for the columns in `keeps`. */
  | { readonly kind: "upsert"; readonly key: Column<Row>; readonly keeps?: readonly Column<Row>[] }
  /** An entry's rows share a numeric key, and together take the place of all rows with that key. */
  | { readonly kind: "replace"; readonly key: Column<Row> };

/** A table that follows from the record alone, and serves to find and count its entries. */
export interface Projection<Row extends object> {
  readonly table: string;
  readonly mode: WriteMode<Row>;
  /**
   * The column that holds an object's version, in a table with `WriterColumns`. The store keeps the table's
   * `user_name`, and its `manager` where that is audited, equal to the version's attribution.
   */
  readonly attributedBy?: Column<Row>;
  /** A row is pruned once its `at` is outside the retention window and its `entry` is gone. */
  readonly prunedWithEntry?: boolean;
  /** Every row must have every column. */
  rowsOf(entry: RecordEntry): readonly Row[];
}

/** What a run of entries comes to in one projection. */
export interface ProjectedRows extends Omit<Projection<Record<string, unknown>>, "rowsOf"> {
  readonly rows: readonly object[];
}

export function projector<Row extends object>(
  projection: Projection<Row>,
): (entries: readonly RecordEntry[]) => ProjectedRows {
  const { rowsOf: _rowsOf, ...table } = projection;
  return (entries) => ({ ...table, rows: mergedRows(projection, entries) });
}

/** Writing these once has the same effect as writing each entry's rows in turn. */
function mergedRows<Row extends object>({ mode, rowsOf }: Projection<Row>, entries: readonly RecordEntry[]): Row[] {
  const stated: (readonly Row[])[] = [];
  for (const entry of entries) {
    const rows = rowsOf(entry);
    if (rows.length > 0) stated.push(rows);
  }
  if (mode.kind === "append") return stated.flat();
  if (mode.kind === "replace") return [...new Map(stated.map((rows) => [rows[0]?.[mode.key], rows])).values()].flat();
  const latest = new Map<unknown, Row>();
  for (const rows of stated) {
    for (const row of rows) {
      const earlier = mode.keeps && latest.get(row[mode.key]);
      const kept = earlier && mode.keeps?.map((column) => [column, earlier[column]]);
      latest.set(row[mode.key], kept ? { ...row, ...Object.fromEntries(kept) } : row);
    }
  }
  return [...latest.values()];
}
