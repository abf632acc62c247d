import { commonEnds } from "./diff-rows.ts";

/** A line, split around the part in which it differs from its counterpart. */
export interface ChangedSpan {
  readonly before: string;
  readonly changed: string;
  readonly after: string;
}

/** A surrogate counts as part of a word, so that no character is cut in half. */
const WORD = /[\w\ud800-\udfff]/;
const LONGEST_WORD = 40;
const LONGEST_PART = 600;

/** Widens the differing part to whole words, and shortens a very long line around it. */
export function changedSpan(text: string, other: string | undefined): ChangedSpan {
  if (other === undefined || other === text) return { before: keepStart(text), changed: "", after: "" };
  const { head, tail } = commonEnds(text, other);
  let start = head;
  let end = text.length - tail;
  while (head - start < LONGEST_WORD && WORD.test(text.charAt(start - 1))) start--;
  while (end - (text.length - tail) < LONGEST_WORD && WORD.test(text.charAt(end))) end++;
  return {
    before: keepEnds(text.slice(0, start)),
    changed: keepEnds(text.slice(start, end)),
    after: keepStart(text.slice(end)),
  };
}

function keepStart(text: string): string {
  return text.length > 2 * LONGEST_PART ? text.slice(0, LONGEST_PART) + omitted(text.length - LONGEST_PART) : text;
}

function keepEnds(text: string): string {
  if (text.length <= 2 * LONGEST_PART) return text;
  const kept = LONGEST_PART / 2;
  return text.slice(0, kept) + omitted(text.length - 2 * kept) + text.slice(-kept);
}

function omitted(characters: number): string {
  return ` … ${characters.toLocaleString("en")} characters … `;
}
