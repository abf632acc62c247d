import { EVENT_LIMITS } from "@driftline/api";
import { describe, expect, test } from "vitest";
import { outcome, START } from "../../test/outcome.ts";
import { deployment, difference, iso, SECOND, verdict } from "../../test/story.ts";

const web = deployment("web");

const nothing = () => {};
const inSync = (story) => story.begin();
const drifted = (story) => story.begin().wait().scale(5);
const modified = (...differences) => verdict(web, "Modified", { differences });

describe("a new application", () => {
  test("that is in sync is only said to be added, and makes no change or gap", () => {
    const { types, stated } = outcome(nothing, inSync, { restates: true });
    expect([types, stated("gap"), stated("object").map(({ change }) => change)]).toEqual([
      ["application.added"],
      [],
      ["observed"],
    ]);
  });

  test("is not announced while its cluster is first being read", () => {
    const waiting = (story) => story.state("Connecting").judge("shop", [], { judged: false });
    expect(outcome(nothing, waiting).types).toEqual([]);
    expect(outcome(waiting, inSync).types).toEqual(["application.added"]);
  });

  test("that has drifted already is OutOfSync from Unknown", () => {
    const { types, events } = outcome(inSync, (story) => story.judge("blog", [verdict(web, "Missing")]));
    expect(types).toEqual(["drift.opened", "application.added", "sync.changed"]);
    expect(events[2].data).toMatchObject({
      from: "Unknown",
      to: "OutOfSync",
      resources: [{ name: "web", status: "Missing" }],
    });
  });
});

describe("an episode", () => {
  test("opens with a drift, and its event says what differs", () => {
    const { types, events } = outcome(inSync, (story) => story.scale(5));
    expect(types).toEqual(["drift.opened", "sync.changed"]);
    expect(events[1].data).toMatchObject({
      from: "Synced",
      to: "OutOfSync",
      resources: [{ differences: [difference(5)] }],
    });
  });

  test("is updated by another value, but not by another wording or time", () => {
    expect(outcome(drifted, (story) => story.scale(6)).types).toEqual(["drift.updated"]);
    const reworded = outcome(drifted, (story) =>
      story.judge("shop", [modified(difference(5, { reason: "So.", time: iso(START) }))]),
    );
    expect([reworded.types, reworded.stated("episode"), reworded.stated("resource").length]).toEqual([[], [], 1]);
  });

  test("stays open through Unknown, of the resource or of the application", () => {
    const unread = outcome(drifted, (story) =>
      story
        .judge("shop", [verdict(web, "Unknown")])
        .wait()
        .judge("shop", [modified(difference(5))]),
    );
    const blind = outcome(drifted, (story) => story.judge("shop", [], { judged: false, whole: true }));
    expect([unread.stated("episode"), blind.stated("episode"), blind.stated("resource-dropped")]).toEqual([[], [], []]);
    expect(blind.events).toMatchObject([{ data: { to: "Unknown", resources: [], problems: ["It is out of sight."] } }]);
  });
});

describe("a restatement", () => {
  test("of the same adds nothing", () => {
    const again = (story) =>
      story
        .state("Watching")
        .object(deployment("web", 5), ["shop"])
        .judge("shop", [modified(difference(5))], { whole: true });
    expect(outcome(drifted, again, { restates: true }).entries).toEqual([]);
  });

  test("that shows a change nobody told of makes one gap for it", () => {
    const { stated } = outcome(inSync, (story) => story.state("Watching").scale(5).scale(6), { restates: true });
    expect(stated("gap")).toMatchObject([{ startedAt: START, endedAt: START + 60 * SECOND }]);
    expect(stated("object").map(({ gap }) => gap)).toEqual([stated("gap")[0].id, stated("gap")[0].id]);
  });

  test("after a loss makes a gap even if all looks the same", () => {
    expect(
      outcome(inSync, (story) => story.state("Watching"), { restates: true, lost: true }).stated("gap").length,
    ).toBe(1);
  });

  test("after a loss, the gap begins where a collector with a backlog had got to", () => {
    const behind = (story) =>
      inSync(story)
        .wait(40 * SECOND)
        .say({ kind: "heard", upTo: START + 5 * SECOND });
    const { stated } = outcome(behind, (story) => story.state("Watching"), { restates: true, lost: true });
    expect(stated("gap")).toMatchObject([{ startedAt: START + 5 * SECOND }]);
  });

  test("puts no change in a gap that is long over, though the collector's clock is slow", () => {
    const slow = (story) =>
      inSync(story).wait(SECOND).state("Blind").wait(SECOND).state("Watching").say({ kind: "heard", upTo: 0 });
    const { stated } = outcome(slow, (story) => story.state("Watching").scale(5), { restates: true });
    expect(stated("gap")).toMatchObject([{ startedAt: START + 2 * SECOND }]);
    expect(stated("object")).toMatchObject([{ gap: stated("gap")[0].id }]);
  });

  test("leaves other producers' applications alone, and untracks objects that it lacks", () => {
    const { entries } = outcome(inSync, (story) =>
      story
        .say({ kind: "applications-listed", producer: "discovery:east", names: [] })
        .say({ kind: "objects-listed", keys: [] }),
    );
    expect(entries.map(({ statement }) => statement.kind)).toEqual(["object-untracked"]);
  });
});

describe("a gap", () => {
  test("does not begin before the cluster was first in sight", () => {
    const { stated } = outcome(inSync, (story) => story.wait().state("Blind", START - SECOND));
    expect(stated("gap")).toMatchObject([{ startedAt: START }]);
  });

  test("runs from when the cluster was last heard of until it is watched again", () => {
    const heard = (story) =>
      story
        .begin()
        .wait(5 * SECOND)
        .say({ kind: "heard" });
    const { stated, types } = outcome(heard, (story) =>
      story.state("Connecting").wait().state("Blind").wait().state("Watching"),
    );
    expect(stated("gap").map(({ startedAt, endedAt }) => [startedAt, endedAt])).toEqual([
      [START + 5 * SECOND, null],
      [START + 5 * SECOND, START + 185 * SECOND],
    ]);
    expect(types).toEqual(["cluster.changed", "cluster.changed", "cluster.changed"]);
  });

  test("is recorded for a cluster that could never be reached", () => {
    const { stated } = outcome(
      (story) => story.state("Connecting"),
      (story) => story.state("Blind"),
    );
    expect(stated("gap")).toMatchObject([{ startedAt: START, endedAt: null }]);
  });

  test("ends when its cluster is retired, and the time away is one if it comes back", () => {
    const retired = (story) => story.begin().state("Blind", START).wait().state("Retired");
    expect(outcome(nothing, retired).stated("gap").at(-1)).toMatchObject({ endedAt: START + 120 * SECOND });
    expect(outcome(inSync, (story) => story.state("Retired")).stated("gap")).toEqual([]);
    expect(outcome(retired, (story) => story.state("Watching")).stated("gap")).toMatchObject([
      { startedAt: START + 60 * SECOND, endedAt: START + 120 * SECOND, reason: "it was retired" },
    ]);
  });

  test("does not bring a retired cluster back", () => {
    expect(
      outcome(
        (story) => story.begin().state("Retired"),
        (story) => story.state("Connecting").state("Blind"),
      ).entries,
    ).toEqual([]);
  });
});

test.each([
  ["appears, and is new", "created", 59, { appeared: true }, inSync],
  ["appears, but is old", "observed", -3600, { appeared: true }, inSync],
  ["was there untracked", "observed", 59, {}, inSync],
  ["was made in a gap", "created", 30, { relisted: true }, (story) => story.begin().state("Blind", START)],
  ["was made before a gap", "observed", -30, { relisted: true }, (story) => story.begin().state("Blind", START)],
])("an unknown object that %s is %s", (_, change, madeAfterSeconds, flags, given) => {
  const object = deployment("new", 1, "shop", { creationTimestamp: iso(START + madeAfterSeconds * SECOND) });
  expect(outcome(given, (story) => story.object(object, ["shop"], flags)).stated("object")).toMatchObject([{ change }]);
});

test("times never go back", () => {
  expect(outcome(inSync, (story) => story.wait(-3600 * SECOND).scale(5)).entries.map(({ at }) => at)).toEqual(
    Array(4).fill(START),
  );
});

test("an event stays small however much differs", () => {
  const differences = Array.from({ length: 100 }, (_, n) => difference("x".repeat(100_000), { path: `data.k${n}` }));
  const resources = Array.from({ length: 25 }, (_, n) =>
    verdict(deployment(`web-${n}`), "Modified", { differences: n < 2 ? differences : [] }),
  );
  const { data } = outcome(inSync, (story) => story.judge("shop", resources)).events.at(-1);
  expect([
    data.truncated,
    data.resources.length,
    data.resources[0].differences.length,
    data.resources[0].differences[0].live.length,
  ]).toEqual([true, EVENT_LIMITS.resources, EVENT_LIMITS.differences, EVENT_LIMITS.valueLength]);
});
