export interface Position {
  readonly row: number;
  readonly column: number;
}

interface Size {
  readonly rows: number;
  readonly columns: number;
  readonly rowsAPage: number;
}

/** Where a key moves the cursor of a grid, or `undefined` if it is not one of the grid's keys. */
export function moveCursor({ row, column }: Position, key: string, control: boolean, size: Size): Position | undefined {
  const targets: Readonly<Record<string, Position>> = {
    ArrowUp: { row: row - 1, column },
    ArrowDown: { row: row + 1, column },
    ArrowLeft: { row, column: column - 1 },
    ArrowRight: { row, column: column + 1 },
    PageUp: { row: row - size.rowsAPage, column },
    PageDown: { row: row + size.rowsAPage, column },
    Home: { row: control ? 0 : row, column: 0 },
    End: { row: control ? size.rows : row, column: size.columns },
  };
  const target = targets[key];
  const within = (at: number, count: number): number => Math.max(Math.min(at, count - 1), 0);
  return target && { row: within(target.row, size.rows), column: within(target.column, size.columns) };
}
