const NUMBER = new Intl.NumberFormat("en");

export function formatCount(count: number): string {
  return NUMBER.format(count);
}

/** `1 cluster`, `1,200 clusters`. */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Orders names as people do: `node-2` before `node-10`. */
export const compareNames: (left: string, right: string) => number = new Intl.Collator("en", { numeric: true }).compare;

/** A test for whether some texts hold, between them, each word of a search, in any case. */
export function searchFor(search: string): (...texts: readonly string[]) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (...texts) => words.every((word) => texts.some((text) => text.toLowerCase().includes(word)));
}
