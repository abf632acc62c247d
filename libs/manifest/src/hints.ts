import type { Piece } from "./split.ts";

/** Slips that are hard to see, or whose error points elsewhere. */
const HINTS: readonly (readonly [sign: RegExp, hint: string])[] = [
  [/^```/m, "it has a Markdown code fence"],
  [/(?:^ *|[:-])\u00a0/m, "it has a no-break space where YAML needs a plain one"],
  [/^[ \t]*\/[/*]/m, "neither YAML nor JSON has // comments"],
];

/** What to add to an error about this piece. */
export function hintFor({ text }: Piece): string {
  const [, hint] = HINTS.find(([sign]) => sign.test(text)) ?? [];
  return hint ? ` (${hint})` : "";
}
