import { expect, test } from "vitest";
import { Traffic } from "./traffic.ts";

const rests = (traffic, count, everyMs, from = 0) =>
  Array.from({ length: count }, (_, at) => traffic.restAfter(1, 8_000, from + at * everyMs));

test("events that come one at a time, or a few at once, never wait", () => {
  expect(Math.max(...rests(new Traffic(), 1_000, 45))).toBe(0);
  expect(Math.max(...rests(new Traffic(), 10, 0))).toBe(0);
});

test("a busy watch is rested, and no longer once it has gone quiet", () => {
  const traffic = new Traffic();
  expect(rests(traffic, 1_000, 5).at(-1)).toBeGreaterThan(0);
  expect(Math.max(...rests(traffic, 10, 100, 5_100))).toBe(0);
});

test("a watch that fills each read is never held back", () => {
  expect(new Traffic().restAfter(500, 4_000_000, 0)).toBe(0);
});
