import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get as httpGet } from "node:http";
import { join } from "node:path";
import { parseManifests } from "@driftline/manifest";
import {
  CHECKOUT,
  controlPlaneAvailable,
  eventually,
  freePort,
  hasProgram,
  program,
  run,
  runDriftline,
  startControlPlane,
  startDriftline,
  startNats,
  startPostgres,
} from "@driftline/testkit";
import { afterAll, beforeAll, describe, expect, onTestFailed, test } from "vitest";
import { version } from "../package.json";
import { folderOf } from "./support/sources.ts";

const CHART = join(CHECKOUT, "deploy/helm/driftline");
const LAZY_METRICS = {
  "libs/bus/src/dead-letters.ts": "driftline_dead_letters_total",
  "services/query/src/delivery/webhook-sender.ts": "driftline_webhook_attempts_total",
};
const valuesFile = (values) => join(folderOf({ values }), "values");
const render = (values) => run(program("helm"), ["template", "driftline", CHART, "--values", valuesFile(values)]);

describe.skipIf(!hasProgram("helm"))("the chart's templates", () => {
  test.each([
    ["a hub that anyone could read", {}, "config.access.tokens"],
    ["an agent with no name", { mode: "agent" }, "needs clusterName"],
    ["a misspelt value", { mode: "agent", clusterName: "eu", colector: {} }, "colector"],
    [
      "a verb in the rights",
      {
        mode: "agent",
        clusterName: "eu",
        rbac: { read: [{ apiGroups: [""], resources: ["pods"], verbs: ["delete"] }] },
      },
      "verbs",
    ],
  ])("refuse %s", async (_, values, message) => {
    expect(await render(values)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  });

  test("give each service only its own secrets, make none, and name this release's image", async () => {
    const objects = parseManifests((await render({ query: { allowUnauthenticated: true } })).stdout, "chart");
    const containers = objects
      .filter(({ kind }) => kind === "Deployment")
      .map(({ spec }) => spec.template.spec.containers[0]);
    const secretsOf = ({ env }) => env.filter(({ valueFrom }) => valueFrom?.secretKeyRef).map(({ name }) => name);
    expect(Object.fromEntries(containers.map((container) => [container.name, secretsOf(container)]))).toEqual({
      collector: ["DRIFTLINE_AUDIT_TOKEN", "DRIFTLINE_PUSH_SECRET", "DRIFTLINE_SECRET_KEY", "NATS_URL"],
      reconciler: ["NATS_URL"],
      query: ["DATABASE_URL", "NATS_URL"],
    });
    expect(objects.filter(({ kind }) => kind === "Secret")).toEqual([]);
    expect(containers[0].image).toBe(`driftline:${version}`);
  });

  test("keep a service's options for Node when it is given variables of its own", async () => {
    const values = { query: { allowUnauthenticated: true, env: [{ name: "TZ", value: "UTC" }] } };
    const options = parseManifests((await render(values)).stdout, "chart")
      .filter(({ kind }) => kind === "Deployment")
      .map(({ spec }) => spec.template.spec.containers[0])
      .map(({ name, env }) => [name, env.find((variable) => variable.name === "NODE_OPTIONS")?.value]);
    const young = "--max-semi-space-size=64";
    expect(Object.fromEntries(options)).toEqual({ collector: undefined, reconciler: young, query: young });
  });
});

describe.skipIf(!controlPlaneAvailable || !hasProgram("helm"))("the chart on a real API server", () => {
  let cluster;
  let nats;
  let database;
  let access;
  let api;
  const processes = [];
  const ports = [];

  const helm = async (...args) => {
    const result = await run(program("helm"), [...args, "--kubeconfig", cluster.kubeconfig]);
    expect(result, result.stderr).toMatchObject({ code: 0, stderr: expect.not.stringContaining("PodSecurity") });
  };
  const bearer = () => ({ authorization: `Bearer ${access.token}` });
  const get = async (path) => (await fetch(`${api}/api/v1${path}`, { headers: bearer() })).json();

  async function install(namespace, values) {
    const labels = {
      "pod-security.kubernetes.io/enforce": "restricted",
      "pod-security.kubernetes.io/warn": "restricted",
    };
    await cluster.request("POST", "/api/v1/namespaces", { metadata: { name: namespace, labels } });
    await helm("install", "driftline", CHART, "--namespace", namespace, "--values", valuesFile(values));
  }

  const podsOf = async (namespace) => (await cluster.request("GET", `/api/v1/namespaces/${namespace}/pods`)).items;

  /** There is no kubelet, so this does its work: the Pod's own arguments, configuration, variables and account. */
  async function runPod(namespace, service) {
    const pod = await eventually(
      async () => (await podsOf(namespace)).find(({ spec }) => spec.containers[0].name === service) ?? false,
    );
    const [container] = pod.spec.containers;
    const secrets = {
      NATS_URL: nats.url,
      DATABASE_URL: database.url,
      DRIFTLINE_SECRET_KEY: "the key of the whole fleet",
    };
    const resolve = ({ value, valueFrom }) =>
      value ?? (valueFrom.fieldRef ? pod.metadata.name : secrets[valueFrom.secretKeyRef.key]);
    const env = Object.fromEntries(container.env.map((variable) => [variable.name, resolve(variable)]));
    if (pod.spec.automountServiceAccountToken !== false) {
      const token = await cluster.kubectl(["-n", namespace, "create", "token", pod.spec.serviceAccountName]);
      env.KUBECONFIG = cluster.kubeconfigFor({ token: token.trim() });
    }
    const config = folderOf(
      (await cluster.request("GET", `/api/v1/namespaces/${namespace}/configmaps/driftline`)).data,
    );
    const port = await freePort();
    const args = container.args.map((arg) =>
      arg.replace("/etc/driftline", config).replace("0.0.0.0", "127.0.0.1").replace("=8080", `=${port}`),
    );
    const child = startDriftline(args, { env });
    processes.push(child);
    ports.push(port);
    onTestFailed(() => console.error(child.log()));
    return { port, probes: [container.readinessProbe, container.livenessProbe].map(({ httpGet }) => httpGet.path) };
  }

  beforeAll(async () => {
    [cluster, nats, database] = await Promise.all([
      startControlPlane({ controllers: true }),
      startNats(),
      startPostgres(),
    ]);
    access = JSON.parse((await runDriftline(["admin", "token", "tester", "-o", "json"])).stdout);
    await install("hub", {
      clusterName: "home",
      config: { access: { tokens: [access.entry] } },
      ingress: { enabled: true, host: "driftline.example.com", tlsSecret: "page-tls" },
    });
  });
  afterAll(async () => {
    await Promise.all(processes.map((child) => child.stop("SIGTERM")));
    await Promise.all([cluster, nats, database].map((server) => server?.stop()));
  });

  test("every Pod is admitted under restricted pod security", async () => {
    await eventually(async () => expect(await podsOf("hub")).toHaveLength(5));
  });

  test("the collector's account may read, and nothing else", async () => {
    const review = { spec: { namespace: "default" } };
    const token = (await cluster.kubectl(["-n", "hub", "create", "token", "driftline-collector"])).trim();
    const { status } = await cluster.request("POST", "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews", review, {
      token,
    });
    const granted = status.resourceRules.filter(
      ({ resources }) => !resources.every((name) => name.startsWith("selfsubject")),
    );
    expect(new Set(granted.flatMap(({ verbs }) => verbs))).toEqual(new Set(["get", "list", "watch"]));
  });

  test("the Pods' commands pass their probes, and report their own release as Synced", async () => {
    const pods = await Promise.all(["query", "reconciler", "collector"].map((service) => runPod("hub", service)));
    for (const { port, probes } of pods) {
      // A kubelet names the Pod's address as the host, and has no token.
      for (const path of probes)
        await eventually(async () => expect(await statusOf(port, path, "127.0.0.2:8080"), path).toBe(200));
    }
    api = `http://127.0.0.1:${pods[0].port}`;
    expect(await statusOf(pods[0].port, "/api/v1/fleet", "localhost:8080")).toBe(401);
    await eventually(async () => {
      const report = await get("/clusters/home/applications/hub_driftline");
      expect(report).toMatchObject({ sync: "Synced", problems: [] });
      expect(report.counts.Derived).toBeGreaterThan(0);
    });
  });

  test("an agent with rights in one namespace reports its own release too", async () => {
    await install("edge", { mode: "agent", clusterName: "edge", rbac: { namespaces: ["edge"] } });
    await runPod("edge", "collector");
    await eventually(async () =>
      expect(await get("/clusters/edge/applications/edge_driftline")).toMatchObject({ sync: "Synced" }),
    );
    expect((await get("/applications?cluster=edge")).items).toHaveLength(1);
  });

  test("the alerts and the dashboard name only metrics that are served", async () => {
    const pages = await Promise.all(
      ports.map(async (port) => (await fetch(`http://127.0.0.1:${port}/metrics`, { headers: bearer() })).text()),
    );
    const served = new Set([...pages.join("").matchAll(/^# TYPE (\S+)/gm)].map(([, name]) => name));
    // These are served from their first use on.
    for (const [file, name] of Object.entries(LAZY_METRICS)) {
      if (readFileSync(join(CHECKOUT, file), "utf8").includes(`"${name}"`)) served.add(name);
    }
    const files = ["prometheus/alerts.yaml", "grafana/dashboard.json"].map((file) =>
      readFileSync(join(CHECKOUT, "deploy", file), "utf8"),
    );
    const named = files.join("").match(/\b(driftline|process|nodejs)_[a-z_]+/g);
    expect(named.length).toBeGreaterThan(10);
    expect(named.filter((name) => !served.has(name.replace(/_(bucket|sum|count)$/, "")))).toEqual([]);
  });
});

async function statusOf(port, path, host) {
  const [response] = await once(httpGet({ host: "127.0.0.1", port, path, headers: { host } }), "response");
  return response.resume().statusCode;
}
