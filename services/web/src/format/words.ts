export const formatCount: (count: number) => string = new Intl.NumberFormat("en").format;

/** `1 cluster`, `1,200 clusters`. */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

const LIST = new Intl.ListFormat("en-GB");
const MOST_LISTED = 3;

/** `a, b and c`, or with more of them `a, b, c and 36 more kinds`. */
export function listed(names: readonly string[], moreNoun: string): string {
  const rest = names.length - MOST_LISTED;
  return LIST.format(rest > 1 ? [...names.slice(0, MOST_LISTED), counted(rest, moreNoun)] : names);
}

/** Orders names as people do: `node-2` before `node-10`. */
export const compareNames: (left: string, right: string) => number = new Intl.Collator("en", { numeric: true }).compare;

/** A test for whether some texts hold, between them, each word of a search, in any case. */
export function searchFor(search: string): (...texts: readonly string[]) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (...texts) => words.every((word) => texts.some((text) => text.toLowerCase().includes(word)));
}
