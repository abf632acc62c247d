import { describe, expect, it } from "vitest";
import type { FeedEvent } from "../events/event-feed.ts";
import { GraceQueue } from "./grace-queue.ts";

const GRACE = 60_000;

/** Each is `<second> <application> <from>><to>`, or `<second> <episode> opened|updated|closed`. */
function eventsOf(script: readonly string[]): FeedEvent[] {
  return script.map((line, index) => {
    const [second, name = "", what = ""] = line.split(" ");
    const [from, to] = what.split(">");
    const type = (to ? "driftline.sync.changed" : `driftline.drift.${what}`) as FeedEvent["type"];
    const json = JSON.stringify({ type, data: { cluster: "c", application: name, episode: name, from, to } });
    return { id: index + 1, type, cluster: "c", application: name, at: Number(second) * 1000, json };
  });
}

function drain(queue: GraceQueue, now: number, sent: number[]) {
  for (let { head } = queue; head !== undefined && (head.heldUntil ?? 0) <= now; { head } = queue) {
    sent.push(head.event.id);
    queue.shift();
  }
}

const CASES: [string, string[], number[]][] = [
  ["a deploy", ["0 a Synced>OutOfSync", "0 e opened", "5 e updated", "9 e closed", "9 a OutOfSync>Synced"], []],
  ["lasting drift", ["0 e opened", "5 e updated", "61 e closed"], [1, 2, 3]],
  ["a blip beside lasting drift", ["0 a Synced>OutOfSync", "1 b Synced>OutOfSync", "2 a OutOfSync>Synced"], [2]],
  [
    "a blip of blindness in known drift",
    ["0 a Synced>OutOfSync", "90 a OutOfSync>Unknown", "95 a Unknown>OutOfSync"],
    [1],
  ],
  ["good news by a detour", ["0 a Synced>OutOfSync", "90 a OutOfSync>Unknown", "95 a Unknown>Synced"], [1, 3]],
  ["drift that returns", ["0 e opened", "1 e closed", "2 f opened"], [3]],
  ["overlapping blips", ["0 a Synced>Unknown", "1 b Synced>Unknown", "2 a Unknown>Synced", "3 b Unknown>Synced"], []],
];

describe.each(CASES)("%s", (_, script, expected) => {
  const events = eventsOf(script);

  it("is judged as it happens, with or without a restart at any point", () => {
    for (let restartAfter = 0; restartAfter <= events.length; restartAfter++) {
      let queue = new GraceQueue(GRACE);
      const sent: number[] = [];
      for (const event of events) {
        drain(queue, event.at, sent);
        queue.push(event, true, event.at);
        if (event.id !== restartAfter) continue;
        const handled = (queue.head?.event.id ?? event.id + 1) - 1;
        const again = events.slice(queue.lookback(handled, event.at), event.id);
        queue = new GraceQueue(GRACE);
        for (const earlier of again) queue.push(earlier, earlier.id > handled, event.at);
      }
      drain(queue, Infinity, sent);
      expect(sent).toEqual(expected);
    }
  });

  it("is judged the same from a backlog", () => {
    const [queue, sent] = [new GraceQueue(GRACE), []];
    for (const event of events) queue.push(event, true, 1e9);
    drain(queue, Infinity, sent);
    expect(sent).toEqual(expected);
  });

  it("is all sent at once with no grace period", () => {
    const [queue, sent] = [new GraceQueue(0), []];
    for (const event of events) queue.push(event, true, 0);
    drain(queue, 0, sent);
    expect(sent).toHaveLength(events.length);
  });
});

it("an end that the webhook does not want still cancels its start", () => {
  const queue = new GraceQueue(GRACE);
  for (const event of eventsOf(["0 e opened", "1 e closed"])) queue.push(event, event.id === 1, event.at);
  expect(queue.head).toBeUndefined();
});

it("an event from a clock that is ahead is held no longer than the grace period", () => {
  const queue = new GraceQueue(GRACE);
  for (const event of eventsOf(["9999 e opened"])) queue.push(event, true, 0);
  expect(queue.head?.heldUntil).toBe(GRACE);
});
