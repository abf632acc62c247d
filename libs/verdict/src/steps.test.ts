import { LIVE_PRODUCER } from "@driftline/model";
import { expect, test } from "vitest";
import { byArgo, DEFINER, object, Stage, writtenBy } from "./stage.fixture.ts";

const desired = Array.from({ length: 50 }, (_, at) => object("ConfigMap", `settings-${at}`, { data: { at: `${at}` } }));
const live = desired.map((each) => byArgo(each));

test("a relist is judged an object a step, so that a large cluster does not hold the thread", () => {
  const stage = new Stage().start(desired, live);
  stage.tell({ kind: "sight-lost", since: stage.now, reason: "cut off" });
  stage.tell(...live.map((each) => ({ kind: "object-seen", object: { ...each, data: { at: "edited" } } })));
  const steps = [...stage.fold.observe(LIVE_PRODUCER, { kind: "sight-regained", at: stage.now })];
  expect(Math.max(...steps.map((step) => step.length))).toBe(1);
  expect(steps.flat().filter(({ kind }) => kind === "object")).toHaveLength(50);
});

test("once every application is known, only the objects in none are judged again", () => {
  const stage = new Stage();
  stage.tellAs(DEFINER, { kind: "epoch-began" });
  stage.define(desired);
  stage.list([...live, writtenBy("kubectl-create", object("ConfigMap", "stray"))]);
  expect(stage.fold.unmanaged()).toEqual([]);
  const steps = [...stage.fold.observe(DEFINER, { kind: "epoch-complete", at: stage.now })];
  expect(stage.fold.unmanaged()).toMatchObject([{ name: "stray" }]);
  expect(steps.length).toBeLessThan(desired.length);
});

test("an object that cannot be judged holds up no other", () => {
  const stage = new Stage().start(desired, live);
  stage.tell({ kind: "sight-lost", since: stage.now, reason: "cut off" });
  const [first, second] = live;
  // No reader of manifests lets an annotation through that is not text.
  const annotations = { "argocd.argoproj.io/ignore-differences-json-pointers": 7 };
  stage.define([{ ...desired[0], metadata: { ...desired[0].metadata, annotations } }, ...desired.slice(1)]);
  stage.tell({ kind: "object-seen", object: { ...first, data: { at: "edited" } } });
  stage.tell({ kind: "object-seen", object: { ...second, data: { at: "edited" } } });
  expect(() => stage.tell({ kind: "sight-regained" })).toThrow(TypeError);
  const findings = stage.tell({ kind: "heartbeat" });
  expect(findings.find(({ kind }) => kind === "application").resources).toMatchObject([
    { name: "settings-1", status: "Modified" },
  ]);
  expect(findings.find(({ kind }) => kind === "cluster").verdict.state).toBe("Watching");
});
