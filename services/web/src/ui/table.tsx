import type { ReactNode } from "react";
import { useCapped } from "./more.tsx";

export interface Column<Row> {
  readonly title: string;
  /** On a narrow screen, which shows no titles, each of its cells carries this one. */
  readonly labelled?: boolean;
  readonly className?: string;
  cell(row: Row): ReactNode;
}

interface TableProps<Row> {
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string;
  readonly columns: readonly Column<Row>[];
  readonly className?: string;
  /** How many rows to show at first, and how many more at each click. */
  readonly cap?: readonly [first: number, step?: number];
}

export function Table<Row>({ rows, keyOf, columns, className = "", cap = [Infinity] }: TableProps<Row>): ReactNode {
  const [shown, more] = useCapped(rows, ...cap);
  return (
    <>
      <table className={`table ${className}`}>
        <thead>
          <tr>
            {columns.map(({ title }) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ title, labelled, className, cell }) => (
                <td key={title} className={className} data-label={labelled ? title : undefined}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}
