import fc from "fast-check";
import { expect, test } from "vitest";
import { changedSpan } from "./changed-span.ts";
import { diffRows } from "./diff-rows.ts";
import { foldRows } from "./folds.ts";

const lines = (texts) => [...texts].map((text) => ({ text, pointer: "" }));
const sides = (rows) => rows.map(({ left, right }) => `${left?.text ?? "."}${right?.text ?? "."}`).join(" ");

test("replaced lines stand side by side", () => {
  expect(sides(diffRows(lines("abcd"), lines("aXYcde")))).toBe("aa bX .Y cc dd .e");
});

test("each side keeps all its lines, and only equal ones are called unchanged", () => {
  const side = fc.array(fc.constantFrom("a", "b", "c")).map(lines);
  fc.assert(
    fc.property(side, side, (left, right) => {
      const rows = diffRows(left, right);
      expect(rows.flatMap((row) => row.left ?? [])).toEqual(left);
      expect(rows.flatMap((row) => row.right ?? [])).toEqual(right);
      expect(rows.filter((row) => !row.changed && row.left.text !== row.right.text)).toEqual([]);
    }),
    { seed: 1 },
  );
});

test("a rewrite too large to align is shown as replaced between its common ends", () => {
  const side = (prefix) => lines(["first", ...Array.from({ length: 3000 }, (_, at) => prefix + at), "last"]);
  const rows = diffRows(side("old"), side("new"));
  expect(rows.length).toBe(3002);
  expect(rows.filter((row) => !row.changed).map((row) => row.left.text)).toEqual(["first", "last"]);
});

test("rows far from a change are folded, unless they are too few to be worth it", () => {
  expect(foldRows(diffRows(lines("abcdefghijklmno"), lines("abcdefXhijklYno")))).toEqual([
    { folded: true, from: 0, to: 4 },
    { folded: false, from: 4, to: 15 },
  ]);
});

test("a row with a note is never folded", () => {
  expect(foldRows(diffRows(lines("abcdef"), lines("abcdef")), new Set([5]))).toEqual([
    { folded: true, from: 0, to: 3 },
    { folded: false, from: 3, to: 6 },
  ]);
});

test("the changed part of a line is widened to whole words", () => {
  expect(changedSpan("image: web:1.21-slim", "image: web:1.22-slim")).toEqual({
    before: "image: web:1.",
    changed: "21",
    after: "-slim",
  });
  expect(changedSpan("a 😀", "a 😁").changed).toBe("😀");
});

test("a change deep in a huge line is what stays in view", () => {
  const around = (word) => `${"<".repeat(500_000)} ${word} ${">".repeat(500_000)}`;
  const { before, changed, after } = changedSpan(around("new"), around("old"));
  expect(changed).toBe("new");
  expect(before.length + after.length).toBeLessThan(2000);
});
