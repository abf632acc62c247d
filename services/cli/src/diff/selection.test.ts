import { expect, it } from "vitest";
import { cluster, outcome, report } from "../testing/outcomes.ts";
import { unusedEverywhere } from "./fleet-fold.ts";
import { narrowOutcome } from "./selection.ts";

const FLEET = outcome({
  applications: [
    report({ cluster: "eu" }),
    report({ cluster: "us" }),
    report({ cluster: "us", name: "edge", namespace: "edge" }),
  ],
  clusters: [cluster({ name: "eu" }), cluster({ name: "us" })],
  unusedRules: ["rules.mask[0]"],
});
const ALL = { applications: [], clusters: [] };

it.each([
  [{ applications: ["sh*"] }, ["eu/shop", "us/shop"]],
  [{ clusters: ["us"] }, ["us/shop", "us/edge"]],
  [{ namespace: "edge" }, ["us/edge"]],
])("narrows to %j, and then calls no rule unused", (selection, expected) => {
  const { applications, unusedRules } = narrowOutcome(FLEET, { ...ALL, ...selection });
  expect(applications.map((found) => `${found.cluster}/${found.name}`)).toEqual(expected);
  expect(unusedRules).toEqual([]);
});

it.each([
  [{ applications: ["shop", "egde"] }, 'no application matches "egde"; did you mean "edge"?'],
  [{ clusters: ["asia"] }, 'no cluster matches "asia"'],
  [{ namespace: "none" }, 'no application has the namespace "none"'],
])("refuses %j", (selection, message) => {
  expect(() => narrowOutcome(FLEET, { ...ALL, ...selection })).toThrow(message);
});

it("does not deny an application that an unread cluster may have", () => {
  const blind = outcome({ applications: [], clusters: [cluster({ state: "Blind" })] });
  expect(narrowOutcome(blind, { ...ALL, applications: ["shop"] })).toEqual(blind);
});

it("calls a top-level rule unused only if it is unused on every cluster", () => {
  const byCluster = [["rules.mask[0]", "rules.mask[1]", "clusters[eu].rules.mask[0]"], ["rules.mask[1]"]];
  expect(unusedEverywhere(byCluster)).toEqual(["rules.mask[1]", "clusters[eu].rules.mask[0]"]);
});
