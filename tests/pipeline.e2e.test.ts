import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseJson } from "@driftline/model";
import {
  configFile,
  controlPlaneAvailable,
  eventually,
  freePort,
  output,
  runDriftline,
  startControlPlane,
  startUp,
  tempDir,
} from "@driftline/testkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { listen } from "./support/event-stream.ts";
import { clusterEntry, deploy, deployment, folderOf } from "./support/sources.ts";

const AUDIT_TOKEN = "token-of-the-audit-webhook";
const BEYOND_DOUBLES = "9007199254740993";
const ODD_NAMES = ["a b*>.c", "é:..x", "n".repeat(5000)];
const LARGE_VALUE = "<".repeat(1_000_000);

const configMap = (name, data) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data });
const clusterRole = (name) => ({
  apiVersion: "rbac.authorization.k8s.io/v1",
  kind: "ClusterRole",
  metadata: { name },
  rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }],
});
const counterDefinition = {
  metadata: { name: "counters.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { plural: "counters", kind: "Counter" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      },
    ],
  },
};
const LARGE = configMap("large", { text: LARGE_VALUE });
const ODD_OBJECTS = [
  configMap("awkward", parseJson('{"__proto__": "plain", "nul": "a\\u0000b"}')),
  ...ODD_NAMES.map(clusterRole),
  `{"apiVersion": "example.com/v1", "kind": "Counter", "metadata": {"name": "big"}, "spec": {"count": ${BEYOND_DOUBLES}}}`,
];

async function auditWebhook() {
  const [port, folder] = [await freePort(), tempDir("tls")];
  const [cert, key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const subject = ["-subj", "/CN=driftline", "-addext", "subjectAltName=IP:127.0.0.1"];
  await output("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject]);
  const files = folderOf({
    policy: {
      apiVersion: "audit.k8s.io/v1",
      kind: "Policy",
      omitStages: ["RequestReceived"],
      rules: [{ level: "Metadata", verbs: ["create", "update", "patch", "delete"] }],
    },
    webhook: {
      apiVersion: "v1",
      kind: "Config",
      "current-context": "audit",
      clusters: [
        {
          name: "audit",
          cluster: { server: `https://127.0.0.1:${port}/hooks/audit/test`, "certificate-authority": cert },
        },
      ],
      users: [{ name: "audit", user: { token: AUDIT_TOKEN } }],
      contexts: [{ name: "audit", context: { cluster: "audit", user: "audit" } }],
    },
  });
  return {
    apiServerFlags: [
      `--audit-policy-file=${files}/policy`,
      `--audit-webhook-config-file=${files}/webhook`,
      "--audit-webhook-batch-max-wait=200ms",
      "--audit-webhook-initial-backoff=100ms",
    ],
    upFlags: ["--hooks-port", String(port), "--hooks-cert", cert, "--hooks-key", key],
  };
}

describe.skipIf(!controlPlaneAvailable)("from a real cluster to REST", () => {
  let cluster;
  let config;
  let up;
  const report = (name, query = "") => up.get(`/clusters/test/applications/${name}${query}`);
  const becomes = (name, sync) => eventually(async () => expect(await report(name)).toMatchObject({ sync }));
  /** An answer with its integers whole. */
  const exactly = async (path) => parseJson(await (await fetch(`${up.url}/api/v1${path}`)).text());

  beforeAll(async () => {
    const audit = await auditWebhook();
    cluster = await startControlPlane({ flags: audit.apiServerFlags });
    await cluster.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", counterDefinition);
    await cluster.kubectl(["wait", "--for=condition=Established", "crd/counters.example.com"]);
    const odd = await deploy(cluster, "odd", ODD_OBJECTS);
    // kubectl would escape each character, and exceed the limit on a request.
    await cluster.request("POST", "/api/v1/namespaces/odd/configmaps?fieldManager=deployer", LARGE);
    writeFileSync(join(odd.source.path, "large.json"), JSON.stringify(LARGE));
    config = configFile({
      clusters: [clusterEntry(cluster)],
      applications: [
        await deploy(cluster, "shop", [deployment("web", "web:1")]),
        await deploy(cluster, "audited", [deployment("api", "api:1"), configMap("settings", { mode: "safe" })]),
        odd,
        { name: "broken", source: { path: folderOf({ "bad.yaml": "kind: [" }) } },
      ],
    });
    up = await startUp({ config, args: audit.upFlags, env: { DRIFTLINE_AUDIT_TOKEN: AUDIT_TOKEN } });
    for (const name of ["shop", "audited", "odd"]) await becomes(name, "Synced");
  });
  afterAll(async () => {
    await up?.stop();
    await cluster?.stop();
  });

  test("start-up makes no drift, and a broken source blinds only its own application", async () => {
    await eventually(async () =>
      expect((await up.get("/fleet")).applications).toEqual({ Synced: 3, OutOfSync: 0, Unknown: 1 }),
    );
    expect((await report("broken")).problems.join()).toContain("bad.yaml");
    expect((await up.get("/drifts")).items).toEqual([]);
  });

  test("a kubectl edit is announced, served, and remembered once it is undone", async () => {
    const events = await listen(up.url);
    await cluster.kubectl(["-n", "shop", "set", "image", "deployment/web", "web=web:2"]);
    await eventually(() =>
      events.some(({ type, data }) => type === "driftline.sync.changed" && data.to === "OutOfSync"),
    );

    const drifted = await report("shop");
    const difference = {
      path: "spec.template.spec.containers[name=web].image",
      desired: "web:1",
      live: "web:2",
      manager: "kubectl-set",
    };
    expect(drifted).toMatchObject({
      sync: "OutOfSync",
      resources: [{ name: "web", status: "Modified", differences: [difference] }],
    });
    const once = await runDriftline(["diff", "--config", config, "-o", "json", "shop"]);
    expect(once.code).toBe(1);
    expect(JSON.parse(once.stdout).applications[0].resources).toMatchObject([{ differences: [difference] }]);

    await cluster.kubectl(["-n", "shop", "set", "image", "deployment/web", "web=web:1"]);
    await becomes("shop", "Synced");
    const { items } = await up.get("/drifts?application=shop");
    expect(items).toMatchObject([{ closedAt: expect.any(String), differences: [difference] }]);
    expect((await report("shop", `?at=${items[0].openedAt}`)).sync).toBe("OutOfSync");
  });

  test("the API server's audit webhook names who edited and who deleted", async () => {
    const as = (user) => ["-n", "audited", "--as", user, "--as-group", "system:masters"];
    await cluster.kubectl([...as("editor"), "set", "image", "deployment/api", "api=api:2"]);
    await cluster.kubectl([...as("remover"), "delete", "configmap", "settings"]);
    const episodesBy = async (kind) => (await up.get(`/drifts?application=audited&kind=${kind}`)).items;
    await eventually(async () => {
      expect(await episodesBy("Deployment")).toMatchObject([
        { differences: [{ user: expect.stringContaining("editor") }] },
      ]);
      expect(await episodesBy("ConfigMap")).toMatchObject([
        { status: "Missing", user: expect.stringContaining("remover") },
      ]);
    });
  });

  test("odd objects are served whole", async () => {
    const stored = async (...path) =>
      (await exactly(`/clusters/test/resources/${path.map(encodeURIComponent).join("/")}`)).object;
    expect((await stored("core", "ConfigMap", "odd", "large")).data.text === LARGE_VALUE).toBe(true);
    expect(Object.entries((await stored("core", "ConfigMap", "odd", "awkward")).data).sort()).toEqual([
      ["__proto__", "plain"],
      ["nul", "a\0b"],
    ]);
    expect(String((await stored("example.com", "Counter", "odd", "big")).spec.count)).toBe(BEYOND_DOUBLES);
    for (const name of ODD_NAMES) {
      expect((await stored("rbac.authorization.k8s.io", "ClusterRole", "-", name)).metadata.name).toBe(name);
    }
  });

  test("the smallest change to each odd object is drift", async () => {
    const patch = (path, body) => cluster.request("PATCH", `${path}?fieldManager=kubectl-patch`, body);
    await patch("/api/v1/namespaces/odd/configmaps/large", { data: { text: `${LARGE_VALUE}>` } });
    await patch("/api/v1/namespaces/odd/configmaps/awkward", '{"data": {"__proto__": "other", "nul": "a\\u0000c"}}');
    await patch("/apis/example.com/v1/namespaces/odd/counters/big", '{"spec": {"count": 9007199254740992}}');
    for (const name of ODD_NAMES) {
      await patch(`/apis/rbac.authorization.k8s.io/v1/clusterroles/${encodeURIComponent(name)}`, { rules: [] });
    }
    await eventually(async () =>
      expect((await report("odd")).counts).toMatchObject({ Modified: ODD_OBJECTS.length + 1 }),
    );

    const { items } = await exactly("/drifts?application=odd");
    const differencesOf = (name) => items.find((episode) => episode.resource.name === name).differences;
    expect(items).toHaveLength(ODD_OBJECTS.length + 1);
    expect(
      differencesOf("awkward")
        .map(({ live }) => live)
        .sort(),
    ).toEqual(["a\0c", "other"]);
    expect(differencesOf("big").map(({ desired, live }) => `${desired} ${live}`)).toEqual([
      `${BEYOND_DOUBLES} 9007199254740992`,
    ]);
  });

  test("the page, the API's description and the metrics are on the same port", async () => {
    const text = async (path) => (await fetch(`${up.url}${path}`)).text();
    expect(await text("/")).toMatch(/<!doctype html>/i);
    expect(JSON.parse(await text("/openapi.json")).paths).toHaveProperty(["/api/v1/fleet"]);
    expect(await text("/metrics")).toContain("driftline_reconciler_observations_total");
  });
});
