import { commonEnds, hunks } from "./pair-up.ts";

/** A part of a line, which either differs from the line's counterpart or does not. */
export interface LinePart {
  readonly text: string;
  readonly changed: boolean;
}

const WORD_OR_CHARACTER = /[\p{L}\p{N}_]{1,40}|./gsu;
/** A line with more changed words than this is marked as one change, between its common ends. */
const MOST_EDITS = 200;

/** Each of two lines, split around the words in which it differs from the other. */
export function lineParts(left: string, right: string): readonly [left: LinePart[], right: LinePart[]] {
  const [leftWords, rightWords] = [wordsOf(left), wordsOf(right)];
  const found = hunks(leftWords, rightWords, MOST_EDITS);
  const lengths = (side: "removed" | "added"): number[] => found.flatMap((hunk) => [hunk[side], hunk.kept]);
  return [split(leftWords, lengths("removed")), split(rightWords, lengths("added"))];
}

function wordsOf(text: string): string[] {
  return text.match(WORD_OR_CHARACTER) ?? [];
}

/** `lengths` count changed words and unchanged ones in turn. */
function split(words: readonly string[], lengths: readonly number[]): LinePart[] {
  let end = 0;
  return lengths.flatMap((length, at) => {
    end += length;
    return length === 0 ? [] : [{ text: words.slice(end - length, end).join(""), changed: at % 2 === 0 }];
  });
}

const LONGEST_EXCERPT = 100;
const LEAD_IN = 30;

/** A long text, cut to the part where it begins to differ from the other. */
export function excerpt(text: string, other = ""): string {
  if (text.length <= LONGEST_EXCERPT) return text;
  const { head } = commonEnds(text, other);
  const start = head < LONGEST_EXCERPT - LEAD_IN ? 0 : head - LEAD_IN;
  const end = start + LONGEST_EXCERPT;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}
