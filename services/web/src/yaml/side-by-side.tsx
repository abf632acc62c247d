import { Fragment, type ReactNode, useMemo, useState } from "react";
import { counted } from "../format/words.ts";
import { Icon } from "../ui/icon.tsx";
import { useCapped } from "../ui/more.tsx";
import { changedSpan } from "./changed-span.ts";
import type { DiffRow } from "./diff-rows.ts";
import { foldedPlace, foldRows } from "./folds.ts";

interface SideBySideProps {
  readonly titles: readonly [left: string, right: string];
  readonly rows: readonly DiffRow[];
  /** What to show below a row, by its position. */
  readonly notes?: ReadonlyMap<number, ReactNode>;
}

export const LINES_AT_ONCE = 400;
const DEEPEST_HANG = 24;

export function SideBySide({ titles, rows, notes }: SideBySideProps): ReactNode {
  const [unfolded, setUnfolded] = useState<ReadonlySet<number>>(new Set());
  const stretches = useMemo(() => foldRows(rows, new Set(notes?.keys())), [rows, notes]);
  return (
    <div className="diff">
      <div className="diff-row diff-titles">
        <div>
          <span className="diff-sign">−</span>
          {titles[0]}
        </div>
        <div>
          <span className="diff-sign">+</span>
          {titles[1]}
        </div>
      </div>
      {stretches.map(({ folded, from, to }) =>
        folded && !unfolded.has(from) ? (
          <button
            key={from}
            type="button"
            className="diff-fold"
            onClick={() => setUnfolded(new Set(unfolded).add(from))}
          >
            <Icon name="unfold" />
            {counted(to - from, "unchanged line")}
            <code className="truncate">{foldedPlace(rows, to)}</code>
          </button>
        ) : (
          <Rows key={from} rows={rows.slice(from, to)} first={from} notes={notes} />
        ),
      )}
    </div>
  );
}

function Rows({ rows, first, notes }: Omit<SideBySideProps, "titles"> & { readonly first: number }): ReactNode {
  const [shown, more] = useCapped(rows, LINES_AT_ONCE);
  const nextNote = rows.findIndex((_, at) => at >= shown.length && notes?.has(first + at));
  return (
    <>
      {shown.map(({ left, right, changed }, at) => (
        <Fragment key={at}>
          <div className={changed ? "diff-row diff-changed" : "diff-row diff-same"}>
            <Side text={left?.text} other={right?.text} mark={changed ? "del" : undefined} />
            <Side text={right?.text} other={left?.text} mark={changed ? "ins" : undefined} />
          </div>
          {notes?.get(first + at)}
        </Fragment>
      ))}
      {more}
      {/* A very long value is cut short, but who changed it is still told. */}
      {nextNote >= 0 && notes?.get(first + nextNote)}
    </>
  );
}

interface SideProps {
  readonly text: string | undefined;
  readonly other: string | undefined;
  readonly mark: "del" | "ins" | undefined;
}

function Side({ text, other, mark }: SideProps): ReactNode {
  if (text === undefined) return <div className="diff-side diff-blank" />;
  const { before, changed, after } = changedSpan(text, other);
  // A line that wraps goes on to the right of where it began, so that it does not pass for another key.
  const hang = Math.min(text.search(/\S|$/) + 2, DEEPEST_HANG);
  const Line = mark ?? "span";
  return (
    <div className={`diff-side diff-${mark ?? "kept"}`}>
      <span className="diff-sign">{mark === "del" ? "−" : mark === "ins" ? "+" : ""}</span>
      <Line className="diff-text" style={{ paddingLeft: `${hang}ch`, textIndent: `-${hang}ch` }}>
        {before}
        {changed && <mark>{changed}</mark>}
        {after}
      </Line>
    </div>
  );
}
