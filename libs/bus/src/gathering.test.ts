import { Traffic } from "@driftline/service";
import { expect, test } from "vitest";
import { Gathering } from "./gathering.ts";

function fleetOf(size) {
  const gathering = new Gathering();
  const clusters = Array.from({ length: size }, () => new Traffic());
  const dueAt = clusters.map(() => 0);
  /** How long the change waits to be sent. */
  return (cluster, now) => {
    clusters[cluster].count(1, now);
    if (now >= dueAt[cluster]) dueAt[cluster] = now + gathering.delayFor(clusters[cluster], now);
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
  expect(Math.max(...storm)).toBe(500);
  expect(lone).toEqual(Array(10).fill(0));
});

test("many clusters that are each calm gather for a second, and stop when the load does", () => {
  const change = fleetOf(100);
  const waits = Array.from({ length: 20_000 }, (_, count) => change(count % 100, count / 2));
  const messages = waits.filter((wait) => wait === 0 || wait === 1_000);
  expect(messages.length).toBeLessThan(waits.length / 10);
  expect(change(0, 12_000)).toBe(0);
});

test("a wait ends when its own cluster is hurried", async () => {
  const [gathering, ended] = [new Gathering(), []];
  const [first, second] = ["a", "b"].map((name) => gathering.wait(name, 3_600_000).then(() => ended.push(name)));
  gathering.hurry("b");
  await second;
  expect(ended).toEqual(["b"]);
  gathering.hurry("a");
  await first;
});
