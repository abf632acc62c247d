import { memo, type ReactNode } from "react";

export interface GridColumn<Row> {
  readonly key: string;
  readonly width: number;
  readonly className?: string;
  readonly header: ReactNode;
  cell(row: Row): ReactNode;
}

interface CellsProps {
  /** Absent for the header. */
  readonly row?: unknown;
  readonly columns: readonly GridColumn<unknown>[];
  /** The columns in view, beside the first, and the width of those that are scrolled past. */
  readonly from: number;
  readonly to: number;
  readonly skipped: number;
  readonly cursorAt?: number;
  readonly cursorId?: string;
}

/** A row's cells. Both it and they are memoised, so that a step of scrolling draws only what comes into view. */
export const Cells = memo(function Cells({
  row,
  columns,
  from,
  to,
  skipped,
  cursorAt,
  cursorId,
}: CellsProps): ReactNode {
  const cell = (column: GridColumn<unknown>, index: number): ReactNode => (
    <Cell
      key={column.key}
      row={row}
      column={column}
      index={index}
      cursorId={index === cursorAt ? cursorId : undefined}
    />
  );
  return (
    <>
      {columns.slice(0, 1).map(cell)}
      <span style={{ width: Math.max(skipped, 0) }} />
      {columns.slice(from, to).map((column, at) => cell(column, from + at))}
    </>
  );
});

interface CellProps extends Pick<CellsProps, "row" | "cursorId"> {
  readonly column: GridColumn<unknown>;
  readonly index: number;
}

const Cell = memo(function Cell({ row, column, index, cursorId }: CellProps): ReactNode {
  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: each of the three roles takes aria-colindex
    <div
      id={cursorId}
      role={row === undefined ? "columnheader" : index === 0 ? "rowheader" : "gridcell"}
      aria-colindex={index + 1}
      className={`grid-cell ${column.className ?? ""} ${cursorId ? "grid-cursor" : ""}`}
      style={{ width: column.width }}
    >
      {row === undefined ? column.header : column.cell(row)}
    </div>
  );
});
