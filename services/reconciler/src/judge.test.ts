import type { Finding } from "@driftline/model";
import { loadJq } from "@driftline/rules";
import { expect, it } from "vitest";
import { Judge } from "./judge.ts";

const jq = await loadJq();
const states = (findings: Iterable<Finding>) =>
  [...findings].flatMap((finding) => (finding.kind === "cluster" ? [finding.verdict.state] : []));

function watching() {
  const judge = new Judge("c", jq, 1);
  const observations = [
    { kind: "epoch-began", at: 1 },
    { kind: "epoch-complete", at: 2 },
  ] as const;
  const mark = { epoch: 1, sequence: 1 };
  judge.take({ kind: "observations", cluster: "c", producer: "live", mark, observations }, () => expect.unreachable());
  return judge;
}

it("adds up a producer's silence until the cluster is blind", () => {
  const judge = watching();
  expect(states(judge.wait(10_000))).toEqual([]);
  expect(states(judge.wait(10_000))).toEqual(["Blind"]);
});

it("hands the silence on, so that a successor does not see a dead cluster as watched", () => {
  const [first, successor] = [watching(), watching()];
  first.wait(20_000);
  successor.resume(first.checkpoint);
  expect(states(successor.restate())).toEqual(["Blind"]);
});

it("goes blind on a cluster that it has never heard from", () => {
  expect(states(new Judge("c", jq, 1).wait(60_000))).toEqual(["Blind"]);
});
