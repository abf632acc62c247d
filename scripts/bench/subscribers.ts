import type { IncomingMessage } from "node:http";
import { eventually } from "@driftline/testkit";
import { millisecondsOf } from "./figures.ts";
import type { GeneratedCluster } from "./fleet.ts";
import type { Rig } from "./rig.ts";

const SUBSCRIBERS = 1_000;
const CHANGES = 200;

/** Each change opens or closes one episode, and every subscriber must hear of each. */
export async function fanOut(rig: Rig, cluster: GeneratedCluster): Promise<void> {
  const heard: { count: number }[] = [];
  const streams: IncomingMessage[] = [];
  for (let number = 0; number < SUBSCRIBERS; number++) {
    const tally = { count: 0 };
    heard.push(tally);
    streams.push(
      await rig.subscribe(`?cluster=${cluster.name}`, (text) => {
        if (text.includes('"driftline.drift.')) tally.count++;
      }),
    );
  }
  const took = await millisecondsOf(async () => {
    for (let change = 0; change < CHANGES; change++) await cluster.drift();
    await eventually(() => heard.every(({ count }) => count >= CHANGES), { timeoutMs: 60_000 });
  });
  for (const stream of streams) stream.destroy();
  const whole = heard.filter(({ count }) => count === CHANGES).length;
  console.log(
    `  ${whole} of ${SUBSCRIBERS} subscribers heard each of ${CHANGES} changes once, within ${took.toFixed(0)} ms`,
  );
}
