import { createHash } from "node:crypto";
import {
  configFile,
  controlPlaneAvailable,
  eventually,
  hasProgram,
  output,
  program,
  runDriftline,
  startControlPlane,
  startNats,
  startPostgres,
  startUp,
} from "@driftline/testkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { listen } from "./support/event-stream.ts";
import { clusterEntry, folderOf } from "./support/sources.ts";
import { databaseText, tapNats } from "./support/stored-text.ts";

const PLANTED = {
  "a source": "planted-in-the-source-4f1c9a",
  "a live object": "planted-in-the-cluster-77be02",
  "a last-applied annotation": "planted-in-last-applied-c3d410",
  "an env value": "planted-in-the-environment-19e8f5",
  "a Helm release's Secret": "planted-in-a-chart-5a60bd",
  "a Helm release's values": "planted-in-helm-values-e2974c",
  "a Secret whose data is not base64": "planted in bad data! 08d3f1",
  "a Secret whose data is a list": "planted-in-a-list-b6c25e",
  "a Secret that is not YAML": "planted-in-broken-yaml-3e7a90",
  "a release that is not one": "planted-in-a-false-release-d41f68",
  "the fleet's key": "planted-as-the-secret-key-9c0b37",
};
/** A plain value that travels the same way, to show that each place is really being read. */
const CONTROL = "harmless-control-value";

const base64 = (text) => Buffer.from(text).toString("base64");
/** As written, in base64 at each of its three alignments, in hex, and hashed without a key. */
const disguises = (text) => [
  text,
  ...[0, 1, 2].map((skip) => base64(text.slice(skip)).slice(0, -4)),
  Buffer.from(text).toString("hex"),
  createHash("sha256").update(text).digest("hex").slice(0, 16),
];
/** How a whole Helm release begins, as Helm writes it and as the API serves it. */
const PACKED_RELEASE = ["H4sIAAAAAAA", base64("H4sIAAAAA")];

const secret = (name, fields) => ({ apiVersion: "v1", kind: "Secret", metadata: { name }, ...fields });
const pod = (password) => ({
  apiVersion: "v1",
  kind: "PodTemplate",
  metadata: { name: "worker" },
  template: {
    spec: { containers: [{ name: "worker", image: "worker:1", env: [{ name: "DB_PASSWORD", value: password }] }] },
  },
});
const settings = (mode) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" }, data: { mode } });

describe.skipIf(!controlPlaneAvailable || !hasProgram("helm"))("planted secrets", () => {
  const running = [];
  const places = {};

  async function plant(cluster) {
    const applied = folderOf({
      "secret.json": secret("login", { stringData: { password: PLANTED["a last-applied annotation"] } }),
      "pod.json": pod(PLANTED["an env value"]),
      "settings.json": settings("safe"),
    });
    await cluster.kubectl(["apply", "-f", applied]);
    const chart = folderOf({
      "Chart.yaml": { apiVersion: "v2", name: "database", version: "1.0.0" },
      "templates/secret.yaml": secret("database", {
        stringData: { own: PLANTED["a Helm release's Secret"], given: "{{ .Values.password }}" },
      }),
    });
    const values = `password=${PLANTED["a Helm release's values"]}`;
    await output(program("helm"), ["install", "database", chart, "--set", values, "--kubeconfig", cluster.kubeconfig]);
    await cluster.request("POST", "/api/v1/namespaces/default/secrets", {
      metadata: {
        name: "sh.helm.release.v1.false.v1",
        labels: { owner: "helm", name: "false", status: "deployed", version: "1" },
      },
      type: "helm.sh/release.v1",
      stringData: { release: PLANTED["a release that is not one"] },
    });
    const sources = {
      shop: {
        "secret.json": secret("login", { data: { password: base64(PLANTED["a source"]) } }),
        "pod.json": pod(PLANTED["an env value"]),
        "settings.json": settings("safe"),
      },
      "bad-data": { "a.json": secret("login", { data: { password: PLANTED["a Secret whose data is not base64"] } }) },
      "bad-shape": { "a.json": secret("login", { data: [PLANTED["a Secret whose data is a list"]] }) },
      "bad-yaml": {
        "a.yaml": `apiVersion: v1\nkind: Secret\nstringData:\n  password: [${PLANTED["a Secret that is not YAML"]}: }\n`,
      },
    };
    const applications = Object.entries(sources).map(([name, files]) => ({ name, source: { path: folderOf(files) } }));
    return configFile({ clusters: [clusterEntry(cluster)], discover: ["helm"], applications });
  }

  async function everyAnswer(up) {
    const paths = [
      "/fleet",
      "/clusters",
      "/clusters/test/gaps",
      "/clusters/test/unmanaged",
      "/applications",
      "/drifts",
      "/drifts?format=csv",
      "/drifts/groups",
      "/changes",
    ];
    for (const { name } of (await up.get("/applications")).items) {
      const application = `/clusters/test/applications/${name}`;
      paths.push(`${application}?explain=true&hidden=true`, `${application}/tree`);
    }
    const since = (await up.get("/drifts")).items.at(-1).openedAt;
    for (const object of [
      "Secret/default/login",
      "Secret/default/database",
      "PodTemplate/default/worker",
      "ConfigMap/default/settings",
    ]) {
      const resource = `/clusters/test/resources/core/${object}`;
      paths.push(resource, `${resource}?at=${since}`, `${resource}/versions`, `${resource}/diff?from=${since}`);
    }
    const read = async (path) => {
      const response = await fetch(`${up.url}${path}`);
      expect(response.status, path).toBe(200);
      return response.text();
    };
    return (await Promise.all(["/metrics", ...paths.map((path) => `/api/v1${path}`)].map(read))).join("\n");
  }

  beforeAll(async () => {
    const [cluster, nats, database] = await Promise.all([startControlPlane(), startNats(), startPostgres()]);
    const tap = await tapNats(nats.url);
    running.push(cluster, nats, database, { stop: tap.close });
    const config = await plant(cluster);
    const env = { NATS_URL: nats.url, DATABASE_URL: database.url, DRIFTLINE_SECRET_KEY: PLANTED["the fleet's key"] };
    const up = await startUp({ config, env, args: ["--log-level", "debug"] });
    running.push(up);
    const events = await listen(up.url);
    const modified = async (name) => (await up.get(`/clusters/test/applications/${name}`)).counts.Modified;
    await eventually(async () => expect([await modified("shop"), await modified("default_database")]).toEqual([1, 0]));

    const live = PLANTED["a live object"];
    const patch = (kind, name, body) => cluster.kubectl(["patch", kind, name, "--patch", JSON.stringify(body)]);
    await patch("secret", "login", { stringData: { password: live, added: live } });
    await patch("secret", "database", { stringData: { own: live } });
    await patch("podtemplate", "worker", pod(live));
    await patch("configmap", "settings", settings(CONTROL));
    await eventually(async () => expect([await modified("shop"), await modified("default_database")]).toEqual([3, 1]));
    await eventually(() => JSON.stringify(events).includes(CONTROL));

    const once = await Promise.all(
      [["-o", "json"], []].map((flags) => runDriftline(["diff", "--config", config, "--explain", ...flags])),
    );
    places.diff = once.map(({ stdout, stderr }) => stdout + stderr).join("\n");
    places.API = await everyAnswer(up);
    await up.stop();
    places.events = JSON.stringify(events);
    places.NATS = await tap.text();
    places.database = await databaseText(database.url);
    places.logs = up.log();
  });
  afterAll(async () => {
    for (const part of running.reverse()) await part.stop();
  });

  test.each(["NATS", "database", "API", "events", "diff", "logs"])("none is in the %s", (place) => {
    const text = places[place];
    expect(text.includes(place === "logs" ? "stopping" : CONTROL)).toBe(true);
    const found = Object.entries(PLANTED).filter(([, value]) => disguises(value).some((form) => text.includes(form)));
    expect(found.map(([where]) => where)).toEqual([]);
    expect(PACKED_RELEASE.filter((form) => text.includes(form))).toEqual([]);
  });
});
