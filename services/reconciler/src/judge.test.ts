import type { Observation } from "@driftline/model";
import { loadJq } from "@driftline/rules";
import { allFindings, type Steps } from "@driftline/verdict";
import { describe, expect, it } from "vitest";
import { Judge } from "./judge.ts";

const jq = await loadJq();
const states = (steps: Steps) =>
  allFindings(steps).flatMap((finding) => (finding.kind === "cluster" ? [finding.verdict.state] : []));

function watching() {
  const judge = new Judge("c", jq, 1);
  const observations = [
    { kind: "epoch-began", at: 1 },
    { kind: "epoch-complete", at: 2 },
  ] as const;
  const mark = { epoch: 1, sequence: 1 };
  allFindings(
    judge.take({ kind: "observations", cluster: "c", producer: "live", mark, storedAt: 2, observations }, () =>
      expect.unreachable(),
    ),
  );
  return judge;
}

it("adds up a producer's silence until the cluster is blind", () => {
  const judge = watching();
  expect(states(judge.wait(10_000))).toEqual([]);
  expect(states(judge.wait(10_000))).toEqual(["Blind"]);
});

it("hands the silence on, so that a successor does not see a dead cluster as watched", () => {
  const [first, successor] = [watching(), watching()];
  allFindings(first.wait(20_000));
  allFindings(successor.resume(first.checkpoint));
  expect(states(successor.restate())).toEqual(["Blind"]);
});

it("goes blind on a cluster that it has never heard from", () => {
  expect(states(new Judge("c", jq, 1).wait(60_000))).toEqual(["Blind"]);
});

describe("when the log does not start at an epoch", () => {
  const place = (producer: string) => ({ cluster: "c", producer, mark: { epoch: 1, sequence: 1 }, storedAt: 1 });
  const hole = (judge: Judge, producer: string) => states(judge.take({ kind: "hole", ...place(producer) }, () => {}));
  const say = (judge: Judge, producer: string, ...observations: Observation[]) =>
    states(judge.take({ kind: "observations", ...place(producer), observations }, () => expect.unreachable()));
  const epoch = (at: number): Observation[] => [
    { kind: "epoch-began", at },
    { kind: "epoch-complete", at },
  ];

  it("waits for other producers to speak, and for those that do to finish", () => {
    const judge = new Judge("c", jq, 1);
    hole(judge, "live");
    expect(say(judge, "live", ...epoch(1_000))).toEqual([]);
    hole(judge, "config:hub");
    expect(say(judge, "live", { kind: "heartbeat", at: 9_000 })).toEqual([]);
    expect(say(judge, "config:hub", ...epoch(9_500))).toEqual(["Watching"]);
  });

  it("waits as well if the hole was purged, and only the epoch tells of it", () => {
    const judge = new Judge("c", jq, 1);
    const afterLoss = epoch(1_000).with(0, { kind: "epoch-began", at: 1_000, afterLoss: true });
    expect(say(judge, "live", ...afterLoss)).not.toContain("Watching");
    expect(say(judge, "live", { kind: "heartbeat", at: 9_000 })).toEqual(["Watching"]);
  });

  it("does not wait for ever", () => {
    const judge = watching();
    expect(hole(judge, "config:hub")).toEqual(["Blind"]);
    expect(say(judge, "live", { kind: "heartbeat", at: 15_000 })).toEqual([]);
    expect(states(judge.wait(6_000))).toEqual(["Watching"]);
  });

  it("gives back no sight that the collector has lost meanwhile", () => {
    const judge = new Judge("c", jq, 1);
    hole(judge, "live");
    say(judge, "live", ...epoch(1_000), { kind: "sight-lost", at: 2_000, since: 2_000, reason: "down" });
    expect(say(judge, "live", { kind: "heartbeat", at: 25_000 })).not.toContain("Watching");
    expect(say(judge, "live", { kind: "sight-regained", at: 26_000 })).toEqual(["Watching"]);
  });
});

it("says how far a collector with a backlog has got, which is short of the cluster's time", () => {
  const judge = watching();
  const beat = (producer, at) => {
    const delivery = { cluster: "c", producer, mark: { epoch: 1, sequence: 2 }, storedAt: 9_000 };
    const observations = [{ kind: "heartbeat", at }];
    return allFindings(judge.take({ kind: "observations", ...delivery, observations }, () => expect.unreachable()));
  };
  beat("config:hub", 9_000);
  expect(beat("live", 4_000)).toContainEqual({ kind: "heard", at: 9_000, upTo: 4_000 });
});

it("counts silence from when a producer last spoke, so that it never moves the cluster's time ahead", () => {
  const judge = watching();
  const beat = (at) => {
    const delivery = { cluster: "c", producer: "live", mark: { epoch: 1, sequence: 2 }, storedAt: at };
    const observations = [{ kind: "heartbeat", at }];
    return allFindings(judge.take({ kind: "observations", ...delivery, observations }, () => expect.unreachable()));
  };
  beat(5_900);
  allFindings(judge.wait(1_000, () => 100));
  allFindings(judge.wait(20_000));
  expect(beat(26_000)).toContainEqual({ kind: "heard", at: 26_000, upTo: 26_000 });
});

describe("a clock that is wrong for a moment", () => {
  const [NOW, YEAR] = [Date.now(), 365 * 24 * 3_600_000];
  function heardAt(judge: Judge, at: number, storedAt: number) {
    const observations = [{ kind: "heartbeat", at }] as const;
    const delivery = { cluster: "c", producer: "live", mark: { epoch: 1, sequence: 2 }, storedAt, observations };
    const findings = allFindings(judge.take({ kind: "observations", ...delivery }, () => expect.unreachable()));
    return findings.find(({ kind }) => kind === "heard").at;
  }

  it.each([
    ["ahead", YEAR, NOW + 1],
    ["behind", -YEAR, NOW],
  ])("leaves no trace if it is the collector's, and %s", (_, error, meanwhile) => {
    const judge = watching();
    const times = [NOW, NOW + 1 + error, NOW + 2].map((at, step) => heardAt(judge, at, NOW + step));
    expect(times).toEqual([NOW, meanwhile, NOW + 2]);
  });

  it("holds up the cluster's time no longer than that, if NATS' is wrong with it", () => {
    const judge = watching();
    expect(heardAt(judge, NOW + YEAR, NOW + YEAR)).toBe(NOW + YEAR);
    expect(heardAt(judge, NOW, NOW)).toBe(NOW);
    expect(states(judge.wait(20_000))).toEqual(["Blind"]);
    expect(heardAt(judge, NOW + 21_000, NOW + 21_000)).toBe(NOW + 21_000);
  });
});
