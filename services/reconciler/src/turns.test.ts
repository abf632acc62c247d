import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { Turns } from "./turns.ts";

beforeEach(() => void vi.useFakeTimers({ toFake: ["performance"] }));
afterEach(() => void vi.useRealTimers());

/** The order in which the clusters' steps are done, with a dot for the event loop's first chance. */
async function orderOf(clusters: Record<string, { pieces: number; steps: number }>, stepMs: number) {
  const turns = new Turns();
  let order = "";
  setImmediate(() => (order += "."));
  await Promise.all(
    Object.entries(clusters).map(async ([name, { pieces, steps }], at) => {
      // The first has used up its slice when the others arrive.
      if (at > 0) await Promise.resolve();
      for (let step = 0; step < pieces * steps; step++) {
        const turn = step % steps === 0 ? turns.take() : turns.keep();
        if (turn) await turn;
        vi.advanceTimersByTime(stepMs);
        order += name;
      }
    }),
  );
  return order;
}

it("busy clusters take turns with each other, and with the event loop", async () => {
  expect(await orderOf({ a: { pieces: 3, steps: 1 }, b: { pieces: 3, steps: 1 } }, 15)).toBe("a.ababb");
});

it("a cluster lets the event loop in, and finishes a short piece before the next cluster begins", async () => {
  expect(await orderOf({ a: { pieces: 2, steps: 3 }, b: { pieces: 2, steps: 3 } }, 15)).toBe("a.aabbbaaabbb");
});

it("a long piece does not keep the others waiting for more than a turn", async () => {
  expect(await orderOf({ a: { pieces: 1, steps: 12 }, b: { pieces: 2, steps: 1 } }, 15)).toBe("a.aaaabaaaaabaa");
});

it("a cluster that is woken keeps the thread for its slice, though others wait", async () => {
  expect(await orderOf({ a: { pieces: 6, steps: 1 }, b: { pieces: 6, steps: 1 } }, 4)).toBe("aaa.aaabbbbbb");
});
