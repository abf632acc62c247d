import { distance } from "fastest-levenshtein";

/** The choice that the word is most likely a slip for, if any is near. */
function nearest(word: string, choices: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  let least = Math.max(2, typed.length / 3) + 0.5;
  for (const choice of choices) {
    const known = choice.toLowerCase();
    const shortened = typed.length > 2 && known.length > 2 && (known.includes(typed) || typed.includes(known));
    const cost = Math.min(distance(typed, known), shortened ? 2.25 : Number.POSITIVE_INFINITY);
    if (cost < least && cost < typed.length) [best, least] = [choice, cost];
  }
  return best;
}

/** The end of a message about an unknown word: `; did you mean "x"?`, or nothing. */
export function didYouMean(word: string, choices: Iterable<string>): string {
  const guess = nearest(word, choices);
  return guess === undefined ? "" : `; did you mean ${JSON.stringify(guess)}?`;
}

const MAX_CHOICES_SHOWN = 16;

/** The same, but it lists the choices where none is near. */
export function suggest(word: string, choices: readonly string[]): string {
  const more = choices.length > MAX_CHOICES_SHOWN ? ", …" : "";
  return didYouMean(word, choices) || `; expected one of ${choices.slice(0, MAX_CHOICES_SHOWN).join(", ")}${more}`;
}
