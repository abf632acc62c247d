import { formatRedacted } from "@driftline/model";
import { describe, expect, test } from "vitest";
import { CONTAINER, judge, object, ownedBy, owner, pod, widget } from "../objects.fixture.ts";
import { withUndo } from "./undo.ts";

const MASK = formatRedacted("a".repeat(8), "1".repeat(32));
const configMap = (data, more = {}) => object("v1", "ConfigMap", { data, ...more });

function undoOf(desired, live, deployed = desired) {
  const { differences } = judge(desired, live, { applied: { via: "helm", object: deployed } });
  return withUndo({ status: "Modified", differences }, live).undo;
}

const spelled = ({ patch }) =>
  patch.map(({ op, path, value }) => `${op} ${path} ${JSON.stringify(value) ?? ""}`.trim());

test("a patch tests the object, the item and the value before it writes", () => {
  const live = {
    ...pod({}, { containers: [{ name: "proxy" }, { name: "web", image: "web:2" }] }),
    metadata: { name: "web", uid: "u" },
  };
  expect(spelled(undoOf(pod(), ownedBy(live, owner("kubectl-set", "Update", [...CONTAINER, "image"]))))).toEqual([
    'test /metadata/uid "u"',
    'test /spec/containers/1/name "web"',
    'test /spec/containers/1/image "web:2"',
    'replace /spec/containers/1/image "web:1"',
  ]);
});

test("an item is put back only into the list that was seen, and a mask is never sent", () => {
  const secret = { name: "token", value: MASK };
  expect(spelled(undoOf(widget({ items: [secret, "b"] }), widget({ items: [secret] })))).toEqual([
    'test /spec/items/0/name "token"',
    'add /spec/items/1 "b"',
  ]);
});

test("what awaits a deploy is left alone", () => {
  const deployed = configMap({ a: "1", b: "1" });
  expect(undoOf(configMap({ a: "2", b: "1" }), deployed, deployed)).toBeUndefined();
  expect(spelled(undoOf(configMap({ a: "2", b: "1" }), configMap({ a: "1", b: "9" }), deployed))).toEqual([
    'test /data/b "9"',
    'replace /data/b "1"',
  ]);
});

test.each([
  ["a masked value", configMap({ a: "1" }), configMap({ a: `db://${MASK}@host` }), /^data\.a: the value is masked/],
  [
    "a sealed ConfigMap",
    configMap({ a: "1" }),
    configMap({ a: "2" }, { immutable: true }),
    /does not let this field change/,
  ],
  ["an immutable field", pod({ command: ["a"] }), pod({ command: ["b"] }), /does not let this field change/],
])("%s takes a person", (_, desired, live, why) => {
  expect(undoOf(desired, live)).toEqual({ manual: expect.stringMatching(why) });
});

test("a field that its applier still owns was never stored, so neither a deploy nor a patch sets it", () => {
  const desired = pod({ image: "web:1", workingDir: "/srv" });
  const applied = (...fields) => owner("deployer", "Apply", ...fields.map((field) => [...CONTAINER, field]));
  const differencesOf = (live) => judge(desired, live, { roleOf: () => "deployer", isDeployed: true }).differences;
  const gated = ownedBy(pod(), applied("name", "image", "workingDir"));
  expect(differencesOf(gated)).toMatchObject([{ onDeploy: "left", reason: expect.stringContaining("feature gate") }]);
  expect(undoOf(desired, gated)).toEqual({ manual: expect.stringContaining("does not store") });
  expect(differencesOf(ownedBy(pod(), applied("name", "image")))).toMatchObject([{ onDeploy: "overwritten" }]);
});

test.each([
  ["with no record", undefined],
  ["by Helm", { via: "helm", object: pod({ image: "web:1", tty: false }) }],
])("a field that was applied as its zero value %s can be deployed with another", (_, applied) => {
  const live = ownedBy(
    pod(),
    owner("deployer", "Apply", ...["name", "image", "tty"].map((key) => [...CONTAINER, key])),
  );
  const { differences } = judge(pod({ image: "web:1", tty: true }), live, { roleOf: () => "deployer", applied });
  expect(differences).toHaveLength(1);
  expect(differences[0].reason).not.toContain("feature gate");
  expect(differences[0].onDeploy).not.toBe("left");
});

test("a deleted object takes a person, and one that is not deployed yet nobody", () => {
  expect(withUndo({ status: "Missing", cause: "cluster" }, undefined).undo).toEqual({
    manual: expect.stringContaining("Deploy"),
  });
  expect(withUndo({ status: "Missing", cause: "source" }, undefined).undo).toBeUndefined();
});

describe("a deploy", () => {
  const env = [{ name: "DEBUG", value: "1" }];
  const added = pod({ env });
  test.each([
    ["overwrites a changed value", pod(), pod({ image: "web:2" }), "image", ["deployer", "Update"], "overwritten"],
    [
      "overwrites an item added to an atomic list",
      pod({ args: ["a"] }),
      pod({ args: ["a", "b"] }),
      "args",
      ["deployer", "Apply"],
      "overwritten",
    ],
    ["leaves a list that the source lacks", pod(), pod({ args: ["b"] }), "args", ["deployer", "Apply"], "left"],
    ["leaves an added variable", pod(), added, "env", ["deployer", "Apply"], "left"],
    ["by Flux removes what kubectl added", pod(), added, "env", ["kustomize-controller", "Apply"], "overwritten"],
  ])("%s", (_, desired, live, field, [manager, operation], onDeploy) => {
    const fields = field === "env" ? [field, 'k:{"name":"DEBUG"}'] : [field];
    const owners = [
      owner(manager, operation, [...CONTAINER, "name"]),
      owner("kubectl-edit", "Update", [...CONTAINER, ...fields]),
    ];
    const roleOf = (name) => (name === manager ? "deployer" : "person");
    expect(judge(desired, ownedBy(live, ...owners), { roleOf }).differences).toMatchObject([{ onDeploy }]);
  });
});
