import { refOf, splitFieldSets } from "@driftline/model";
import { describe, expect, test, vi } from "vitest";
import { Assessor } from "../judge/assessor.ts";
import { byArgo, DEFINER, KINDS, object, SHOP, START, Stage, writtenBy } from "../stage.fixture.ts";

const settings = object("ConfigMap", "settings", { data: { region: "north" } });
const edited = writtenBy("kubectl-patch", byArgo(settings), { data: { debug: "on" } });
const inSync = () => new Stage().start([settings], [byArgo(settings)]);
const syncs = (findings) => findings.filter(({ kind }) => kind === "application").map(({ verdict }) => verdict.sync);
const kinds = (findings) => findings.map(({ kind }) => kind);

describe("never a guess", () => {
  test("nothing is said of an application before the first list is complete", () => {
    const stage = new Stage();
    stage.tell({ kind: "epoch-began" }, { kind: "kinds-discovered", kinds: KINDS, failedGroups: [] });
    expect(syncs(stage.define([settings]))).toEqual([]);
    expect(stage.fold.reports()[0].sync).toBe("Unknown");
  });

  test("a cluster that was never reached makes its applications Unknown at once", () => {
    const stage = new Stage();
    stage.define([settings]);
    const findings = stage.tell(
      { kind: "epoch-began" },
      { kind: "sight-lost", since: START, reason: "connection refused" },
    );
    expect(findings.at(-1).verdict).toMatchObject({
      sync: "Unknown",
      problems: [expect.stringContaining("connection refused")],
    });
  });

  test("verdicts stand for 30 s out of sight, and what changed meanwhile is found on return", () => {
    const stage = inSync();
    expect(stage.tell({ kind: "sight-lost", since: START, reason: "timeout" })).toMatchObject([
      { verdict: { state: "Blind" }, blindSince: START },
    ]);
    stage.now += 29_999;
    expect(stage.see(edited)).toEqual([]);
    stage.now += 1;
    expect(stage.tell({ kind: "heartbeat" })).toMatchObject([
      { verdict: { sync: "Unknown", judged: false }, resources: [], dropped: [] },
    ]);
    expect(stage.tell({ kind: "sight-regained" })).toMatchObject([
      { kind: "object", relisted: true, manager: "kubectl-patch" },
      { kind: "application", verdict: { sync: "OutOfSync" } },
      { kind: "cluster", verdict: { state: "Watching" } },
    ]);
  });

  test.each(["live", DEFINER])("a silent producer (%s) leads to Unknown, and back", (producer) => {
    const stage = inSync();
    expect(syncs([...stage.fold.silent(producer, 20_000)].flat())).toEqual([]);
    expect(syncs([...stage.fold.silent(producer, 30_000)].flat())).toEqual(["Unknown"]);
    expect(syncs(stage.tellAs(producer, { kind: "heartbeat" }))).toEqual(["Synced"]);
  });

  test("a restart with nothing changed adds only a gap", () => {
    const stage = inSync();
    stage.now += 5_000;
    expect(stage.list([byArgo(settings)]).map(({ verdict }) => verdict.state)).toEqual(["Blind", "Watching"]);
  });

  test.each([
    ["a new epoch", (stage) => stage.tell({ kind: "epoch-began" })],
    ["a hole", (stage) => [...stage.fold.hole("live")].flat()],
    ["silence", (stage) => [...stage.fold.silent("live", 15_000)].flat()],
  ])("after a backlog, %s makes a gap from when its last observation was made", (_, loseSight) => {
    const stage = inSync();
    stage.now = START + 40_000;
    stage.tellAs(DEFINER, { kind: "heartbeat" });
    stage.now = START + 1_000;
    stage.see(edited);
    const findings = loseSight(stage);
    expect(findings).toMatchObject([{ verdict: { state: "Blind" }, blindSince: START + 1_000 }]);
  });

  test("what a new epoch does not state is gone", () => {
    expect(inSync().list([])).toContainEqual(
      expect.objectContaining({ kind: "object", resource: refOf(settings), snapshot: null }),
    );
  });

  test("a deploy made during a restart is not judged against the old source", () => {
    const stage = inSync();
    const next = { ...settings, data: { region: "south" } };
    const findings = [
      ...stage.tellAs(DEFINER, { kind: "epoch-began" }),
      ...stage.list([byArgo(next)]),
      ...stage.define([next]),
    ];
    expect(syncs(findings)).not.toContain("OutOfSync");
    expect(stage.statuses()).toEqual({ settings: "Synced" });
  });

  test("the cluster names the kinds that could not be read", () => {
    const stage = inSync();
    expect(stage.fold.cluster().unreadableKinds).toBeUndefined();
    stage.tell({ kind: "kind-unreadable", type: { group: "", version: "v1", kind: "Secret" }, reason: "forbidden" });
    expect(stage.fold.cluster()).toMatchObject({ state: "Watching", unreadableKinds: ["Secret"] });
  });

  test("a failed render is Unknown, drops no verdict, and changes are still recorded", () => {
    const stage = inSync();
    const failed = {
      kind: "application-defined",
      definition: SHOP,
      desired: { kind: "failed", problem: "shop.yaml:3: bad indent" },
    };
    expect(stage.tellAs(DEFINER, failed)).toMatchObject([
      { verdict: { sync: "Unknown", problems: ["shop.yaml:3: bad indent"] }, dropped: [] },
    ]);
    expect(kinds(stage.see(edited))).toEqual(["object"]);
    expect(syncs(stage.define([settings]))).toEqual(["OutOfSync"]);
  });
});

describe("kinds", () => {
  const type = { group: "", kind: "ConfigMap", version: "v1" };

  test.each([
    [{ kind: "kind-unreadable", type, reason: "forbidden" }, "Unknown"],
    [{ kind: "kind-listed", type, namespaces: ["other"] }, "Unknown"],
    [{ kind: "kind-unreadable", type, reason: "excluded", unwatched: true }, "Ignored"],
    [{ kind: "kinds-discovered", kinds: [], failedGroups: [] }, "Missing"],
    [{ kind: "kinds-discovered", kinds: [], failedGroups: [{ group: "", reason: "503" }] }, "Unknown"],
  ])("after %j a desired object is %s", (fact, status) => {
    const stage = inSync();
    stage.tell(fact);
    expect(stage.statuses()).toEqual({ settings: status });
  });

  test("a kind that arrives later gives its objects their scope, and is not judged before its list", () => {
    const lamp = object("Lamp", "hall");
    const stage = new Stage().start([lamp], []);
    const lamps = { group: "example.com", kind: "Lamp", plural: "lamps", namespaced: false, versions: ["v1"] };
    stage.tell({ kind: "kinds-discovered", kinds: [...KINDS, lamps], failedGroups: [] });
    expect(stage.statuses()).toEqual({ hall: "Unknown" });
    stage.see({ ...lamp, metadata: { name: "hall" } });
    stage.tell({ kind: "kind-listed", type: { ...lamps, version: "v1" } });
    expect(stage.fold.reports()[0].resources).toMatchObject([{ namespace: "", status: "Synced" }]);
  });

  test("a served version that a source names is asked for", () => {
    const scaler = { ...object("HorizontalPodAutoscaler", "web"), apiVersion: "autoscaling/v1" };
    const wanted = { group: "autoscaling", kind: "HorizontalPodAutoscaler", version: "v1" };
    const stage = new Stage().start([scaler], []);
    expect(stage.fold.wantedVersions()).toEqual([wanted]);
    stage.tell({ kind: "kind-listed", type: wanted });
    expect([stage.fold.wantedVersions(), stage.statuses()]).toEqual([[], { web: "Missing" }]);
  });
});

describe("rules", () => {
  const rule = { origin: "load-test", kind: "ConfigMap", jsonPointers: ["/data/debug"] };

  test("heartbeats make a rule lapse", () => {
    const rules = { ignoreDifferences: [{ ...rule, until: new Date(START + 1_000).toISOString() }] };
    const stage = new Stage().start([settings], [edited], { rules });
    expect(stage.statuses()).toEqual({ settings: "Synced" });
    stage.now += 1_001;
    expect(syncs(stage.tell({ kind: "heartbeat" }))).toEqual(["OutOfSync"]);
  });

  test("one that matches nothing is reported where it was written", () => {
    const stage = new Stage().start([settings], [edited], {
      rules: { ignoreDifferences: [{ ...rule, name: "other" }] },
    });
    stage.tell({
      kind: "rules",
      rules: { ignoreDifferences: [{ ...rule, origin: "used" }], ignoreExtraneous: [{ origin: "idle" }] },
    });
    expect(stage.fold.reports()[0].warnings).toEqual([expect.stringMatching(/load-test is unused/)]);
    expect(stage.fold.cluster().unusedRules).toEqual(["idle"]);
  });

  test("one that fails hides nothing, and is reported", () => {
    const rules = { ignoreDifferences: [{ ...rule, jsonPointers: [], jqPathExpressions: ['.data | error("boom")'] }] };
    const [report] = new Stage().start([settings], [edited], { rules }).fold.reports();
    expect(report).toMatchObject({ sync: "OutOfSync", warnings: [expect.stringMatching(/load-test failed.*boom/)] });
  });
});

test("a configured application overrides a discovered one while it is there", () => {
  const stage = inSync();
  stage.define([], { origin: "argocd" }, "discovery:east");
  expect(stage.statuses()).toEqual({ settings: "Synced" });
  stage.tellAs(DEFINER, { kind: "epoch-began" }, { kind: "epoch-complete" });
  expect(stage.statuses()).toEqual({ settings: "Extraneous" });
});

test("a change tells of its own resource alone, however large the application", () => {
  const many = Array.from({ length: 500 }, (_, at) => object("Secret", `s${at}`));
  const stage = new Stage().start(
    [settings, ...many],
    [settings, ...many].map((item) => byArgo(item)),
  );
  expect(stage.see(edited)).toMatchObject([{ kind: "object" }, { whole: false, resources: [{ name: "settings" }] }]);
});

test("an object made while watching has appeared; one in the first list has not", () => {
  const made = writtenBy("kubectl-create", object("Secret", "by-hand"));
  const appeared = (findings) => findings.find(({ kind }) => kind === "object").appeared;
  expect([appeared(inSync().see(made)), appeared(new Stage().list([made]))]).toEqual([true, false]);
});

test("the rollout counter makes no new snapshot", () => {
  const counted = { metadata: { annotations: { "deployment.kubernetes.io/revision": "2" } } };
  expect(kinds(inSync().see(writtenBy("kube-controller-manager", byArgo(settings), counted)))).not.toContain("object");
});

test("a new epoch judges only what it finds changed", () => {
  const names = Array.from({ length: 50 }, (_, at) => `settings-${at}`);
  const desired = names.map((name) => object("ConfigMap", name, { data: { region: "north" } }));
  const stage = new Stage().start(
    desired,
    desired.map((each) => byArgo(each)),
  );
  const judged = vi.spyOn(Assessor.prototype, "assess");
  stage.list(desired.slice(1).map((each) => byArgo(each)));
  expect(judged.mock.calls.map(([key]) => key)).toEqual(["/ConfigMap/shop/settings-0"]);
  expect(stage.fold.reports()[0].counts).toMatchObject({ Synced: 49, Missing: 1 });
  judged.mockRestore();
});

describe("field sets that come as text", () => {
  test("give the findings that they give inline, however many there are", () => {
    const [inline, apart] = [inSync(), inSync()];
    const withKeys = (round) => {
      const data = Object.fromEntries(
        Array.from({ length: 2_000 }, (_, at) => [`${"k".repeat(150)}-${round}-${at}`, ""]),
      );
      return writtenBy(`kubectl-${round}`, byArgo(settings), { data });
    };
    for (const seen of [edited, ...[1, 2, 3, 4].map(withKeys), edited, byArgo(settings)]) {
      const findings = apart.tell({ kind: "object-seen", ...splitFieldSets(seen) });
      expect(findings).toEqual(inline.tell({ kind: "object-seen", object: seen }));
      expect(kinds(findings)).toEqual(["object", "application"]);
    }
  });

  test.each([[5], ["5"], [["{}"]]])("are refused if one is %j, and the object stays as it was", (text) => {
    const stage = inSync();
    const seen = { kind: "object-seen", object: splitFieldSets(edited).object, fieldSets: [text] };
    expect(() => stage.tell(seen)).toThrow(/field set/);
    expect(stage.see(byArgo(settings))).toEqual([]);
  });
});
