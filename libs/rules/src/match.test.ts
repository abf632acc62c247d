import { expect, test } from "vitest";
import { matchesGlob } from "./glob.ts";
import { matchesIgnoreRule } from "./ignored-paths.ts";
import { excludesKind, matchesExclusion, matchesResource, subjectOf } from "./match.ts";
import { matchesRegex, regexProblem } from "./regex.ts";
import { mergeRules, nextLapse, rulesInForce } from "./rule-sets.ts";
import { labelSelectorProblem, matchesSelector } from "./selector.ts";

test.each([
  ["prod-*", "prod-eu/1", true],
  ["prod-*", "preprod-eu", false],
  ["*.example.com", "aXexample.com", false],
  ["web-?", "web-12", false],
  ["web-[0-4]", "web-3", true],
  ["web-[!0-4]", "web-3", false],
  ["{web,api-*}", "api-v2", true],
  ["a\\*", "ab", false],
  ["a\\*", "a*", true],
  ["open[", "open[", true],
  ["😀*", "😀!", true],
  ["*a*a*a*a*a*a*a*a*b", "a".repeat(5_000), false],
])("glob %s", (pattern, text, matches) => {
  expect(matchesGlob(pattern, text)).toBe(matches);
});

test.each([
  ["tier=web", true],
  ["tier == web, team", true],
  ["tier!=web", false],
  ["zone!=a", true],
  ["tier in (api, web),team notin (ops)", true],
  ["!team", false],
  ["constructor", false],
  ["", true],
])("selector %s", (selector, matches) => {
  expect(labelSelectorProblem(selector)).toBeUndefined();
  expect(matchesSelector(selector, { tier: "web", team: "orders" })).toBe(matches);
});

test("a malformed selector or regular expression is explained, and matches nothing", () => {
  expect(labelSelectorProblem("tier in web")).toContain('"tier in web"');
  expect(matchesSelector("tier in web", { tier: "web" })).toBe(false);
  expect(regexProblem("(?=x)")).toBeDefined();
  expect(matchesRegex("(?=x)", "x")).toBe(false);
});

const deployment = subjectOf({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", namespace: "shop" },
});
const volume = subjectOf({
  apiVersion: "v1",
  kind: "PersistentVolume",
  metadata: { name: "disk" },
  spec: { claimRef: { namespace: "db" } },
});

test("an absent group matches all, except in ignoreDifferences", () => {
  expect(matchesResource({ kind: "Deployment" }, deployment)).toBe(true);
  expect(matchesIgnoreRule({ kind: "Deployment" }, deployment)).toBe(false);
  expect(matchesIgnoreRule({ kind: "PersistentVolume" }, volume)).toBe(true);
  expect(matchesResource({ group: "core" }, volume)).toBe(true);
  expect(matchesResource({ group: "" }, deployment)).toBe(false);
});

test("a volume is excluded in its claim's namespace, but its kind is still watched", () => {
  const rule = { kinds: ["PersistentVolume"], namespaces: ["db"], clusters: ["prod-*"] };
  expect(matchesExclusion(rule, "prod-eu", volume)).toBe(true);
  expect(matchesExclusion(rule, "staging", volume)).toBe(false);
  expect(excludesKind(rule, "prod-eu", volume)).toBe(false);
  expect(excludesKind({ kinds: ["PersistentVolume"] }, "prod-eu", volume)).toBe(true);
});

test("rules add up and lapse one by one", () => {
  const until = "2031-01-01T00:00:00Z";
  const end = Date.parse(until);
  const rules = mergeRules(
    { tracking: { labelKey: "a", method: "label" }, ignoreExtraneous: [{ origin: "top" }] },
    { tracking: { labelKey: "b" }, ignoreExtraneous: [{ origin: "own", until }] },
  );
  expect(rules.tracking).toEqual({ labelKey: "b", method: "label" });
  expect(rulesInForce(rules, end).ignoreExtraneous).toHaveLength(2);
  expect(rulesInForce(rules, end + 1).ignoreExtraneous).toEqual([{ origin: "top" }]);
  expect([nextLapse(rules, 0), nextLapse(rules, end + 1)]).toEqual([end, Infinity]);
});
