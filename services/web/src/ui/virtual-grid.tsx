// biome-ignore-all lint/a11y/useSemanticElements: a table's layout cannot be virtualised in both directions
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus and names its active cell
import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useCallback, useId, useRef, useState } from "react";
import { Cells, type GridColumn } from "./grid-cells.tsx";
import { moveCursor } from "./grid-keys.ts";

interface GridProps<Row> {
  readonly label: string;
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string;
  /** The first stays in view, and heads its row. Keep the array's identity while the widths are the same. */
  readonly columns: readonly GridColumn<Row>[];
  readonly headerHeight: number;
}

const ROW_HEIGHT = 32;

/** Draws only the cells in view. It is one tab stop: arrow keys move a cursor, and Enter follows its cell's link. */
export function VirtualGrid<Row>({ label, rows, keyOf, columns, headerHeight }: GridProps<Row>): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const down = useVirtualizer({
    count: rows.length,
    getScrollElement: () => element.current,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: headerHeight,
    scrollPaddingStart: headerHeight,
    overscan: 4,
    useFlushSync: false,
  });
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => element.current,
    estimateSize: (at) => columns[at]?.width ?? 0,
    // The virtualiser measures again when this function changes.
    getItemKey: useCallback((at: number) => `${at}:${columns[at]?.width}`, [columns]),
    scrollPaddingStart: columns[0]?.width,
    overscan: 3,
    useFlushSync: false,
  });

  // The cursor follows its row when events change the order.
  const [held, hold] = useState<{ readonly key: string; readonly column: number }>();
  const heldRow = held ? rows.findIndex((row) => keyOf(row) === held.key) : 0;
  const cursor = { row: Math.max(heldRow, 0), column: Math.min(held?.column ?? 0, columns.length - 1) };

  function onKeyDown(event: KeyboardEvent): void {
    if (event.altKey || event.metaKey) return;
    if (event.key === "Enter") {
      const cell = document.getElementById(cursorId);
      (cell?.querySelector("a") ?? cell?.parentElement?.querySelector("a"))?.click();
      return;
    }
    const rowsAPage = Math.floor((event.currentTarget.clientHeight - headerHeight) / ROW_HEIGHT);
    const next = moveCursor(cursor, event.key, event.ctrlKey, {
      rows: rows.length,
      columns: columns.length,
      rowsAPage,
    });
    const row = next && rows[next.row];
    if (!next || row === undefined) return;
    event.preventDefault();
    hold({ key: keyOf(row), column: next.column });
    down.scrollToIndex(next.row);
    across.scrollToIndex(next.column);
  }

  const rowsInView = down.getVirtualItems();
  const scrolling = across.getVirtualItems().filter(({ index }) => index > 0);
  const from = scrolling[0]?.index ?? 1;
  const to = from + scrolling.length;
  const skipped = (scrolling[0]?.start ?? 0) - (columns[0]?.width ?? 0);
  const inView = { columns, from, to, skipped };
  const cursorInView =
    rowsInView.some(({ index }) => index === cursor.row) &&
    (cursor.column === 0 || (cursor.column >= from && cursor.column < to));

  return (
    <div
      ref={element}
      className="grid"
      data-scrolls
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-rowcount={rows.length + 1}
      aria-colcount={columns.length}
      aria-activedescendant={cursorInView ? cursorId : undefined}
      onKeyDown={onKeyDown}
    >
      <div
        className="grid-canvas"
        role="rowgroup"
        style={{ height: down.getTotalSize(), width: across.getTotalSize() }}
      >
        <div className="grid-header" role="row" aria-rowindex={1} style={{ height: headerHeight }}>
          <Cells {...inView} />
        </div>
        {rowsInView.map(({ index, start }) => {
          const row = rows[index];
          if (row === undefined) return null;
          return (
            <div key={keyOf(row)} className="grid-row" role="row" aria-rowindex={index + 2} style={{ top: start }}>
              <Cells
                {...inView}
                row={row}
                cursorAt={index === cursor.row ? cursor.column : undefined}
                cursorId={cursorId}
              />
            </div>
          );
        })}
      </div>
    </div>
  );
}
