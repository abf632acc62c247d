// The procedures of docs/operations.md, on the services apart.
import { join } from "node:path";
import {
  configFile,
  controlPlaneAvailable,
  eventually,
  freePort,
  output,
  runDriftline,
  startControlPlane,
  startDriftline,
  startNats,
  startPostgres,
  tempDir,
} from "@driftline/testkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { clusterEntry, deploy, deployment } from "./support/sources.ts";

const SERVICES = ["collector", "reconciler", "query"];
const login = { apiVersion: "v1", kind: "Secret", metadata: { name: "login" }, stringData: { password: "first" } };

describe.skipIf(!controlPlaneAvailable)("operating the services", () => {
  let cluster;
  let nats;
  let database;
  let config;
  let env;
  const ports = {};
  const running = {};

  const start = (service) => {
    running[service] = startDriftline([service, "--config", config, "--port", String(ports[service])], { env });
  };
  const stop = async (service) => expect((await running[service].stop("SIGTERM")).code).toBe(0);
  const get = async (path) => (await fetch(`http://127.0.0.1:${ports.query}/api/v1${path}`)).json();
  const becomes = (sync) =>
    eventually(async () => expect((await get("/clusters/test/applications/shop")).sync).toBe(sync));
  const episodes = async () =>
    (await get("/drifts")).items.map(({ differences, closedAt }) => [
      differences[0].live,
      closedAt === null ? "open" : "closed",
    ]);
  const scale = async (replicas) => {
    await cluster.kubectl(["-n", "shop", "scale", "deployment/web", `--replicas=${replicas}`]);
    await becomes(replicas === 2 ? "Synced" : "OutOfSync");
  };
  const postgresTool = (name, ...args) => output(join(database.binFolder, name), args);

  beforeAll(async () => {
    [cluster, nats, database] = await Promise.all([startControlPlane(), startNats(), startPostgres()]);
    config = configFile({
      clusters: [clusterEntry(cluster)],
      applications: [await deploy(cluster, "shop", [deployment("web", "web:1"), login])],
    });
    env = { NATS_URL: nats.url, DATABASE_URL: database.url, DRIFTLINE_SECRET_KEY: "the first key of the fleet" };
    for (const service of SERVICES) {
      ports[service] = await freePort();
      start(service);
    }
    expect((await runDriftline(["migrate"], { env })).code).toBe(0);
    await becomes("Synced");
    await scale(3);
    await scale(2);
  });
  afterAll(async () => {
    await Promise.all(Object.values(running).map((service) => service.stop("SIGTERM")));
    await Promise.all([cluster, nats, database].map((server) => server?.stop()));
  });

  test("an upgrade's migration and restarts keep history, and add no drift", async () => {
    expect((await runDriftline(["migrate"], { env })).code).toBe(0);
    for (const service of SERVICES.toReversed()) {
      await stop(service);
      start(service);
    }
    await scale(4);
    await scale(2);
    expect(await episodes()).toEqual([
      [4, "closed"],
      [3, "closed"],
    ]);
  });

  test("a new key changes the hashes, and makes no drift", async () => {
    const hash = async () => (await get("/clusters/test/resources/core/Secret/shop/login")).object.data.password;
    const [before, known] = [await hash(), await episodes()];
    await stop("collector");
    env.DRIFTLINE_SECRET_KEY = "the second key of the fleet";
    start("collector");
    await eventually(async () => expect(await hash()).not.toBe(before));
    await becomes("Synced");
    expect(await episodes()).toEqual(known);
  });

  test.each([
    ["kept", 5, () => {}],
    ["lost", 7, () => nats.wipe()],
  ])(
    "a backup restored with NATS' store %s gives its history, the present, and the rest or a gap",
    async (_, brief, treatNats) => {
      const backup = join(tempDir(), "driftline.dump");
      await scale(2);
      const known = await episodes();
      await postgresTool("pg_dump", "--format=custom", `--file=${backup}`, env.DATABASE_URL);
      await scale(brief);
      await scale(2);
      const briefAt = (await get("/drifts")).items[0].openedAt;
      await scale(brief + 1);

      for (const service of ["reconciler", "query"]) await stop(service);
      env.DATABASE_URL = await database.createDatabase();
      await postgresTool("pg_restore", "--no-owner", "--exit-on-error", `--dbname=${env.DATABASE_URL}`, backup);
      await treatNats();
      for (const service of ["reconciler", "query"]) start(service);

      await becomes("OutOfSync");
      await eventually(async () => {
        const inGap = (await get("/clusters/test/gaps")).items.some(
          ({ startedAt, endedAt }) => startedAt <= briefAt && briefAt <= endedAt,
        );
        expect(await episodes()).toEqual([[brief + 1, "open"], ...(inGap ? [] : [[brief, "closed"]]), ...known]);
      });
    },
  );

  test("a rebuild beside the running services changes no episode", async () => {
    const known = await get("/drifts");
    expect((await runDriftline(["admin", "rebuild"], { env })).code).toBe(0);
    expect(await get("/drifts")).toEqual(known);
  });
});
