import { expect, it } from "vitest";
import { Turns } from "./turns.ts";

it("busy clusters take turns with each other, and with the event loop", async () => {
  const [turns, order] = [new Turns(), [] as string[]];
  async function work(name: string) {
    for (let piece = 0; piece < 3; piece++) {
      const turn = turns.take();
      if (turn) await turn;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
      order.push(name);
    }
  }
  setImmediate(() => order.push("loop"));
  await Promise.all([work("a"), work("b")]);
  expect(order).toEqual(["a", "loop", "a", "b", "a", "b", "b"]);
});

it("a cluster that is woken keeps the thread for its slice, though others wait", async () => {
  const turns = new Turns();
  let waits = 0;
  async function work() {
    for (let piece = 0; piece < 2_000; piece++) {
      const turn = turns.take();
      if (turn) await turn.then(() => waits++);
    }
  }
  turns.take();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
  await Promise.all([work(), work()]);
  expect(waits).toBeLessThan(1_000);
});
