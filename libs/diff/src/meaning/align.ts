import { getOwn, isJsonObject, type Json, jsonEqual } from "@driftline/model";

/** An item of a list, with its position and its fingerprint. */
export interface Item {
  readonly at: number;
  readonly value: Json;
  readonly print: string;
}

/** The positions of one item in two lists. One is absent if that list lacks the item. */
export interface Pair {
  readonly left?: number;
  readonly right?: number;
}

export interface Alignment {
  readonly pairs: readonly Pair[];
  /** Items that both lists have come in another order. */
  readonly reordered: boolean;
}

type Match = readonly [left: number, right: number];

/** Past this many comparisons, changed items are paired by position and not by likeness. */
const LIKENESS_BUDGET = 1024;

/**
 * Pairs the items of two lists that have no keys, in O(n log n). Equal items that keep their order are anchors, and
 * what is left between two anchors is taken to have been edited.
 */
export function align(left: readonly Item[], right: readonly Item[]): Alignment {
  const matches = matchEqual(left, right);
  const anchors = longestRising(matches);
  const pairs: Pair[] = matches.map(([from, to]) => ({ left: left[from]?.at, right: right[to]?.at }));
  const matchedLeft = new Set(matches.map(([from]) => from));
  const matchedRight = new Set(matches.map(([, to]) => to));
  let [leftStart, rightStart] = [0, 0];
  for (const [leftEnd, rightEnd] of [...anchors, [left.length, right.length] as const]) {
    const leftGap = left.slice(leftStart, leftEnd).filter((_, at) => !matchedLeft.has(leftStart + at));
    const rightGap = right.slice(rightStart, rightEnd).filter((_, at) => !matchedRight.has(rightStart + at));
    for (const pair of pairEdited(leftGap, rightGap)) pairs.push(pair);
    [leftStart, rightStart] = [leftEnd + 1, rightEnd + 1];
  }
  return { pairs, reordered: anchors.length < matches.length };
}

/** Matches in the order of `left`. Where items repeat, it first tries the readings that need no reordering. */
function matchEqual(left: readonly Item[], right: readonly Item[]): Match[] {
  const shorter = Math.min(left.length, right.length);
  let [head, tail] = [0, 0];
  while (head < shorter && left[head]?.print === right[head]?.print) head++;
  while (head + tail < shorter && left.at(-1 - tail)?.print === right.at(-1 - tail)?.print) tail++;
  const [leftRest, rightRest] = [left.slice(head, left.length - tail), right.slice(head, right.length - tail)];
  const middle =
    embed(leftRest, rightRest) ??
    embed(rightRest, leftRest)?.map(([to, from]): Match => [from, to]) ??
    matchInTurn(leftRest, rightRest);
  return [
    ...Array.from({ length: head }, (_, at): Match => [at, at]),
    ...middle.map(([from, to]): Match => [head + from, head + to]),
    ...Array.from({ length: tail }, (_, at): Match => [left.length - tail + at, right.length - tail + at]),
  ];
}

/** Where `part` lies in `whole`, if it is a subsequence of it. */
function embed(part: readonly Item[], whole: readonly Item[]): Match[] | undefined {
  const matches: Match[] = [];
  whole.forEach((item, at) => {
    if (part[matches.length]?.print === item.print) matches.push([matches.length, at]);
  });
  return matches.length === part.length ? matches : undefined;
}

/** The n-th occurrence of a value on the left goes with its n-th on the right. */
function matchInTurn(left: readonly Item[], right: readonly Item[]): Match[] {
  const waiting = new Map<string, number[]>();
  for (const [at, { print }] of [...right.entries()].reverse()) {
    const positions = waiting.get(print);
    if (positions) positions.push(at);
    else waiting.set(print, [at]);
  }
  return left.flatMap(({ print }, from): Match[] => {
    const to = waiting.get(print)?.pop();
    return to === undefined ? [] : [[from, to]];
  });
}

/** The longest run of matches that rises on the right too, by patience sorting. */
function longestRising(matches: readonly Match[]): Match[] {
  type Run = { readonly last: Match; readonly before: Run | undefined };
  const best: Run[] = [];
  for (const match of matches) {
    let [low, high] = [0, best.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((best[middle]?.last[1] ?? 0) < match[1]) low = middle + 1;
      else high = middle;
    }
    best[low] = { last: match, before: best[low - 1] };
  }
  const rising: Match[] = [];
  for (let run = best.at(-1); run !== undefined; run = run.before) rising.push(run.last);
  return rising.reverse();
}

/** Gives each item of the shorter list, in order, the most alike of those that it can still take. */
function pairEdited(left: readonly Item[], right: readonly Item[]): Pair[] {
  if (left.length > right.length) {
    return pairEdited(right, left).map((pair) => ({ left: pair.right, right: pair.left }));
  }
  const affordable = left.length * right.length <= LIKENESS_BUDGET;
  const partners = new Map<number, number>();
  let next = 0;
  left.forEach((item, done) => {
    const choices = right.slice(next, affordable ? right.length - (left.length - done - 1) : next + 1);
    const scores = choices.map((choice) => likeness(item.value, choice.value));
    next += scores.indexOf(Math.max(...scores));
    partners.set(next++, item.at);
  });
  return right.map((item, at) => ({ left: partners.get(at), right: item.at }));
}

function likeness(left: Json, right: Json): number {
  if (isJsonObject(left) && isJsonObject(right)) {
    return Object.keys(left).filter((key) => jsonEqual(left[key], getOwn(right, key))).length;
  }
  if (typeof left !== "string" || typeof right !== "string") return 0;
  let shared = 0;
  while (shared < left.length && left[shared] === right[shared]) shared++;
  return shared;
}
