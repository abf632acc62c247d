import { expect, test } from "vitest";
import { ReadPace } from "./read-pace.ts";

const rests = (pace, reads, { events, bytes, everyMs }) =>
  Array.from({ length: reads }, (_, at) => pace.restAfter(events, bytes, at * everyMs));

test("a quiet watch is never held", () => {
  expect(Math.max(...rests(new ReadPace(), 100, { events: 1, bytes: 8_000, everyMs: 50 }))).toBe(0);
});

test("a busy watch rests between reads", () => {
  expect(rests(new ReadPace(), 100, { events: 8, bytes: 30_000, everyMs: 80 }).at(-1)).toBe(80);
});

test("a watch that fills the socket's window is soon not held at all", () => {
  expect(rests(new ReadPace(), 10, { events: 16, bytes: 65_536, everyMs: 80 }).at(-1)).toBe(0);
});
