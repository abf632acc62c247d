import { afterEach, expect, test, vi } from "vitest";
import { ApplicationIndex } from "./application-index.ts";
import { canResume, retryDelay } from "./resume.ts";
import { Touched } from "./staleness.ts";
import { throttled } from "./throttle.ts";

afterEach(() => vi.useRealTimers());

const summary = (name, sync, source = "git") => ({ cluster: "eu", name, sync, syncSince: "then", source });
const event = (type, data) => ({ type: `driftline.${type}`, time: "now", data: { cluster: "eu", ...data } });
const verdicts = (index) => index.entries().map(({ name, sync }) => `${name} ${sync}`);

const EVENTS = [
  event("sync.changed", { application: "a", to: "Unknown" }),
  event("sync.changed", { application: "a", to: "OutOfSync" }),
  event("application.removed", { application: "b" }),
  event("application.added", { application: "c", sync: "Synced" }),
];

test.each([
  ["before", [summary("a", "Synced"), summary("b", "Synced")]],
  ["after", [summary("a", "OutOfSync"), summary("c", "Synced")]],
])("events give the same fleet when the list was read %s them", (_, summaries) => {
  const index = new ApplicationIndex(summaries);
  for (const each of EVENTS) index.apply(each);
  expect(verdicts(index)).toEqual(["a OutOfSync", "c Synced"]);
});

test("a late list adds details, but undoes no event", () => {
  const index = new ApplicationIndex([summary("a", "Synced"), summary("b", "Synced")]);
  for (const each of EVENTS) index.apply(each);
  index.addDetails([summary("a", "Synced", "chart"), summary("b", "Synced")]);
  expect(verdicts(index)).toEqual(["a OutOfSync", "c Synced"]);
  expect(index.entries()[0].details.source).toBe("chart");
});

test("a cluster is disputed while the server calls its applications unknown and no event has", () => {
  const index = new ApplicationIndex([summary("a", "Synced")]);
  const clusters = [
    { name: "eu", applications: { Unknown: 1 } },
    { name: "us", applications: { Unknown: 0 } },
  ];
  expect(index.disputed(clusters)).toEqual(["eu"]);
  index.replace([summary("a", "Unknown")]);
  expect(index.disputed(clusters)).toEqual([]);
});

test("an event makes stale only the answers that it could change", () => {
  const touched = new Touched();
  touched.add(event("drift.opened", { application: "a" }));
  touched.add(event("cluster.changed", { cluster: "us" }));
  const stale = [{}, { cluster: "eu" }, { cluster: "eu", application: "a" }, { cluster: "us", application: "b" }];
  const fresh = [{ cluster: "ap" }, { cluster: "eu", application: "b" }];
  expect([...stale, ...fresh].filter((parameters) => touched.affects(parameters))).toEqual(stale);
});

test("a stream resumes unless it is far behind, or ahead of a restored database", () => {
  expect(["10", "5010", "5011", "9"].map((newest) => canResume("10", newest))).toEqual([true, true, false, false]);
});

test("retries back off to a ceiling", () => {
  expect([0, 1, 4, 5000].map((failures) => retryDelay(failures, 1))).toEqual([500, 1000, 8000, 8000]);
});

test("a lone trigger runs at once, and a burst runs once more", async () => {
  vi.useFakeTimers();
  let runs = 0;
  const trigger = throttled(() => void runs++, 100);
  for (let times = 0; times < 50; times++) trigger();
  expect(runs).toBe(1);
  await vi.runAllTimersAsync();
  expect(runs).toBe(2);
});
