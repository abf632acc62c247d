import { expect, test } from "vitest";
import { GatherTime, processTraffic } from "./gather-time.ts";

function fleetOf(size) {
  const messages = processTraffic();
  const clusters = Array.from({ length: size }, () => new GatherTime(messages));
  const dueAt = clusters.map(() => 0);
  /** How long the change waits to be sent. */
  return (cluster, now) => {
    clusters[cluster].noteChange(now);
    if (now >= dueAt[cluster]) dueAt[cluster] = now + clusters[cluster].forMessage(now);
    return dueAt[cluster] - now;
  };
}

test("a lone change waits for nothing, also beside a cluster in a storm", () => {
  const change = fleetOf(2);
  const [storm, lone] = [[], []];
  for (let now = 0; now < 10_000; now += 5) {
    storm.push(change(0, now));
    if (now % 1_000 === 500) lone.push(change(1, now));
  }
  expect(Math.max(...storm)).toBe(200);
  expect(lone).toEqual(Array(10).fill(0));
});

test("many clusters that are each calm gather for a second, and stop when the load does", () => {
  const change = fleetOf(100);
  const waits = Array.from({ length: 20_000 }, (_, count) => change(count % 100, count / 2));
  const messages = waits.filter((wait) => wait === 0 || wait === 1_000);
  expect(messages.length).toBeLessThan(waits.length / 10);
  expect(change(0, 12_000)).toBe(0);
});
