import { parsePointer } from "@driftline/model";
import { expect, test } from "vitest";
import { CONTAINER, drifts, grounds, judge, ownedBy, owner, pod } from "./objects.fixture.ts";

const WEB = "/spec/containers/0";
const accept = (live, desired = live) => ({
  acceptances: [{ reason: "Agreed.", livePaths: live.map(parsePointer), desiredPaths: desired.map(parsePointer) }],
});
const edited = (container, ...fields) =>
  ownedBy(pod(container), owner("kubectl-edit", "Update", ...fields.map((field) => [...CONTAINER, ...field])));

test("an accepted difference is dismissed with the rule's reason, and its sibling still counts", () => {
  const live = pod({ image: "web:2", workingDir: "/b" });
  const result = judge(pod({ workingDir: "/a" }), live, accept([`${WEB}/image`]));
  expect(result.dismissed).toMatchObject([{ ground: "rule", reason: "Agreed.", pointer: `${WEB}/image` }]);
  expect(drifts(result)).toEqual([`changed ${WEB}/workingDir`]);
});

test("a path reaches into an added or a removed subtree", () => {
  const probe = { livenessProbe: { exec: { command: ["a"] }, initialDelaySeconds: 5 } };
  const added = edited(probe, ["livenessProbe", "exec", "command"], ["livenessProbe", "initialDelaySeconds"]);
  const [exec, delay] = [`${WEB}/livenessProbe/exec`, `${WEB}/livenessProbe/initialDelaySeconds`];
  expect(drifts(judge(pod(), added, accept([exec])))).toEqual([`added ${delay}`]);
  expect(drifts(judge(pod(), added, accept([exec, delay])))).toEqual([]);
  expect(drifts(judge(pod(probe), pod(), accept([exec])))).toEqual([`removed ${delay}`]);
});

test("a position in the source still names its item when an injected one has moved it", () => {
  const live = pod({}, { containers: [{ name: "proxy" }, { name: "web", image: "web:2" }] });
  expect(drifts(judge(pod(), live, accept([`${WEB}/image`])))).toEqual([]);
});

test("an accepted item of an atomic list hides no removal, and makes no new order", () => {
  const desired = pod({ args: ["a", "b", "debug"] });
  const [first, last] = [`${WEB}/args/0`, `${WEB}/args/2`];
  expect(drifts(judge(desired, edited({ args: ["debug", "a", "b"] }, ["args"]), accept([first], [last])))).toEqual([]);
  expect(
    drifts(judge(pod({ args: ["a", "b"] }), edited({ args: ["debug", "b"] }, ["args"]), accept([first], []))),
  ).toEqual([`removed ${first}`]);
});

test("an item whose key is accepted is still the same item", () => {
  const ports = (containerPort, name) => pod({ ports: [{ containerPort, name }] });
  const result = judge(ports(80, "web"), ports(81, "www"), accept([`${WEB}/ports/0/containerPort`]));
  expect(drifts(result)).toEqual([`changed ${WEB}/ports/0/name`]);
});

test("a trusted manager's fields are accepted, and no others", () => {
  const live = ownedBy(
    pod({ image: "web:2", workingDir: "/b" }),
    owner("updater", "Update", [...CONTAINER, "image"]),
    owner("tuner", "Update", [...CONTAINER, "workingDir"]),
  );
  const acceptances = [{ reason: "Agreed.", livePaths: [], desiredPaths: [], trusts: (name) => name === "updater" }];
  const result = judge(pod({ workingDir: "/a" }), live, { acceptances });
  expect([grounds(result), drifts(result)]).toEqual([[`rule ${WEB}/image`], [`changed ${WEB}/workingDir`]]);
});
