// The rotation of passwords in docs/operations.md, while the services run.
import { join } from "node:path";
import {
  configFile,
  eventually,
  freePort,
  output,
  runDriftline,
  startDriftline,
  startNats,
  startPostgres,
  startTinyCluster,
} from "@driftline/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";

const SERVICES = ["query", "reconciler", "collector"];
const natsUser = (password) => `authorization { users: [{user: driftline, password: ${password}}] }`;
const ports = {};
const running = {};
let cluster;
let nats;
let database;
let config;
let env;

const start = (service) => {
  running[service] = startDriftline([service, "--config", config, "--port", String(ports[service])], { env });
};
const restart = async (service) => {
  expect((await running[service].stop("SIGTERM")).code, running[service].log()).toBe(0);
  start(service);
};
const ask = (service, path) => fetch(`http://127.0.0.1:${ports[service]}${path}`);
const get = async (path) => (await ask("query", `/api/v1${path}`)).json();
const isUnready = (service) => eventually(async () => expect((await ask(service, "/readyz")).status).toBe(503));
const latestDrift = async () => (await get("/drifts")).items[0];

beforeAll(async () => {
  [cluster, nats, database] = await Promise.all([
    startTinyCluster("test"),
    startNats({ config: natsUser("first") }),
    startPostgres(),
  ]);
  config = configFile({
    clusters: [{ name: "test", kubeconfig: cluster.kubeconfig }],
    applications: [cluster.application],
  });
  env = {
    NATS_URL: nats.url.replace("//", "//driftline:first@"),
    DATABASE_URL: database.url,
    DRIFTLINE_SECRET_KEY: "the key of the whole fleet",
  };
  for (const service of SERVICES) {
    ports[service] = await freePort();
    start(service);
  }
  expect((await runDriftline(["migrate"], { env })).code).toBe(0);
  await eventually(async () => expect((await get("/clusters/test/applications/shop")).sync).toBe("Synced"));
});
afterAll(async () => {
  await Promise.all(Object.values(running).map((service) => service.stop("SIGKILL")));
  await Promise.all([cluster, nats, database].map((server) => server?.stop()));
});

test("while query has an old Postgres password, findings wait, and none is lost", async () => {
  const others = "select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'driftline'";
  const statements = ["-c", "alter role driftline password 'second'", "-c", others];
  await output(join(database.binFolder, "psql"), [env.DATABASE_URL, ...statements]);
  cluster.edit("brief");
  cluster.edit("declared");
  await isUnready("query");
  expect((await ask("query", "/api/v1/drifts")).status).toBe(503);
  expect(running.query.log()).toContain("password authentication failed");

  env.DATABASE_URL = env.DATABASE_URL.replace(/:\w+@/, ":second@");
  await restart("query");
  await eventually(async () =>
    expect(await latestDrift()).toMatchObject({ differences: [{ live: "brief" }], closedAt: expect.any(String) }),
  );
  expect((await get("/clusters/test/gaps")).items).toEqual([]);
});

test("a change made while the services have an old NATS password is found, and names its gap", async () => {
  await nats.reload(natsUser("second"));
  await Promise.all(["reconciler", "collector"].map(isUnready));
  cluster.edit("lasting");
  await eventually(() => expect(running.collector.log()).toMatch(/authorization.violation/i));

  env.NATS_URL = env.NATS_URL.replace("first", "second");
  await Promise.all(SERVICES.map(restart));
  await eventually(async () => {
    const [gap] = (await get("/clusters/test/gaps")).items;
    expect(await latestDrift()).toMatchObject({ differences: [{ live: "lasting" }], closedAt: null, gap: gap.id });
  });
  expect((await get("/drifts")).items).toHaveLength(2);
});
