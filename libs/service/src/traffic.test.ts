import { expect, test } from "vitest";
import { Traffic } from "./traffic.ts";

function busyAfterEach(traffic, events, everyMs, from = 0) {
  return Array.from({ length: events }, (_, at) => {
    traffic.count(1, from + at * everyMs);
    return traffic.busy;
  });
}

test("events that come one at a time, or a few at once, are no load", () => {
  expect(busyAfterEach(new Traffic(), 1_000, 45)).not.toContain(true);
  expect(busyAfterEach(new Traffic(), 10, 0)).not.toContain(true);
});

test("a stream is busy under load, and no longer once it has gone quiet", () => {
  const traffic = new Traffic();
  expect(busyAfterEach(traffic, 1_000, 5).at(-1)).toBe(true);
  expect(busyAfterEach(traffic, 10, 100, 5_100)).not.toContain(true);
});
