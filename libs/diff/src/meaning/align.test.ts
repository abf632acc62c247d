import fc from "fast-check";
import { expect, test } from "vitest";
import { align } from "./align.ts";

const itemsOf = (values) => [...values].map((value, at) => ({ at, value, print: value }));
const lists = fc.array(fc.constantFrom(..."abcd"), { maxLength: 12 });
const seeded = { seed: 1, numRuns: 500 };

test("every item is in exactly one pair", () => {
  const property = fc.property(lists, lists, (left, right) => {
    const { pairs } = align(itemsOf(left), itemsOf(right));
    const positions = (side) => pairs.flatMap((pair) => pair[side] ?? []).sort((a, b) => a - b);
    expect([positions("left"), positions("right")]).toEqual([[...left.keys()], [...right.keys()]]);
  });
  fc.assert(property, seeded);
});

test("lists that differ never align as equal", () => {
  const property = fc.property(lists, lists, (left, right) => {
    const { pairs, reordered } = align(itemsOf(left), itemsOf(right));
    const asEqual = !reordered && pairs.every((pair) => left[pair.left] === right[pair.right]);
    expect(asEqual).toBe(left.join() === right.join());
  });
  fc.assert(property, seeded);
});

test("insertions are only insertions, however the items repeat", () => {
  const property = fc.property(fc.array(fc.tuple(fc.constantFrom(..."ab"), fc.boolean())), (items) => {
    const whole = items.map(([value]) => value);
    const part = items.filter(([, kept]) => kept).map(([value]) => value);
    const { pairs, reordered } = align(itemsOf(part), itemsOf(whole));
    expect(reordered).toBe(false);
    expect(pairs.filter(({ left, right }) => left !== undefined && part[left] !== whole[right])).toEqual([]);
  });
  fc.assert(property, seeded);
});

test("an edited item goes with the one most like it", () => {
  const { pairs } = align(itemsOf(["--level=1"]), itemsOf(["--debug", "--level=2", "-v"]));
  expect(pairs).toContainEqual({ left: 0, right: 1 });
});
