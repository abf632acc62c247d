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
  const to = (nextRow: number, nextColumn: number): Position => ({
    row: Math.max(Math.min(nextRow, size.rows - 1), 0),
    column: Math.max(Math.min(nextColumn, size.columns - 1), 0),
  });
  switch (key) {
    case "ArrowUp":
      return to(row - 1, column);
    case "ArrowDown":
      return to(row + 1, column);
    case "ArrowLeft":
      return to(row, column - 1);
    case "ArrowRight":
      return to(row, column + 1);
    case "PageUp":
      return to(row - size.rowsAPage, column);
    case "PageDown":
      return to(row + size.rowsAPage, column);
    case "Home":
      return to(control ? 0 : row, 0);
    case "End":
      return to(control ? size.rows : row, size.columns);
    default:
      return undefined;
  }
}
