import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { paced } from "./paced.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Each call is how long the reader was idle before it, and the sizes of the batches that it brings. */
async function pausesAfter(calls) {
  const store = paced({ apply: async () => {} });
  const pauses = [];
  for (const [idleMs, sizes] of calls) {
    vi.advanceTimersByTime(idleMs);
    const began = performance.now();
    await Promise.all([store.apply(sizes.map((length) => ({ findings: Array(length) }))), vi.runAllTimersAsync()]);
    pauses.push(performance.now() > began);
  }
  return pauses;
}

test("findings that come one at a time never wait", async () => {
  expect(
    await pausesAfter([
      [0, [2]],
      [5, [2]],
      [5, [2]],
    ]),
  ).toEqual([false, false, false]);
});

test("findings that queue are gathered, for as long as that gathers more than one", async () => {
  expect(
    await pausesAfter([
      [9, [2]],
      [0, [2]],
      [0, [2, 2, 2]],
      [0, [2]],
      [5, [2]],
    ]),
  ).toEqual([false, true, true, false, false]);
});

test("a backlog is worked off with no pause", async () => {
  expect(
    await pausesAfter([
      [0, [500, 500]],
      [0, [500]],
    ]),
  ).toEqual([false, false]);
});
