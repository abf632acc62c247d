import { DAY, deployment, iso, SECOND, Story, verdict } from "@driftline/history/story";
import { eventually } from "@driftline/testkit";
import { describe, expect, test } from "vitest";
import { migrate, probeDatabase, rebuild } from "../src/index.ts";
import { prune } from "../src/store/prune.ts";
import { TALLY_SPANS } from "../src/store/tables.ts";
import { APPLICATIONS, befall, dice, NAMES } from "./random-story.ts";
import { useServers } from "./servers.ts";
import { configWith, READS, Recorder } from "./service.ts";

const servers = useServers();
const START = Date.now() - DAY;
const never = new AbortController().signal;
const count = async ({ client }, table) => (await client`select count(*) from ${client(table)}`)[0].count;

async function tellRandomly(service, seed, { cutEvery }) {
  for (const cluster of ["east", "west"]) {
    const roll = dice(seed + cluster.charCodeAt(0));
    const story = new Story(cluster, START).begin();
    for (let step = 0; step < 120; step++) befall(story, roll);
    const findings = story.take();
    while (findings.length > 0)
      await service.record({ cluster, take: () => findings.splice(0, cutEvery) }, { restart: true });
  }
}

/** What each route answers, now and as of the times. */
async function answers(service, times) {
  const range = `since=${iso(times[0])}&until=${iso(START + DAY / 24)}`;
  const paths = [
    "/fleet",
    "/clusters",
    "/applications",
    "/gaps",
    "/drifts/groups",
    "/deploys",
    "/conflicts",
    "/changes?people=true",
    `/drifts/timeline?${range}`,
  ];
  paths.push(
    `/coverage?${range}`,
    "/drifts/groups?by=field",
    `/fleet?at=${iso(times[1])}`,
    `/applications?at=${iso(times[1])}`,
  );
  paths.push(`/drifts/groups/${(await service.get("/drifts/groups?by=field")).items[0].id}`);
  paths.push("/images", `/images?at=${iso(times[1])}`, "/clusters/east/applications/shop/compare?application=blog");
  for (const filter of ["", "user=user-0", "user=early", "application=blog", "manager=kubectl-scale"]) {
    paths.push(`/drifts?limit=1000&${filter}`, `/changes?limit=1000&${filter}`);
  }
  const asOf = ["", ...times.map((at) => `at=${iso(at)}`)];
  for (const cluster of ["/clusters/east", "/clusters/west"]) {
    paths.push(cluster, `${cluster}/gaps`, `${cluster}/unmanaged`);
    for (const application of APPLICATIONS) {
      paths.push(
        `${cluster}/applications/${application}/tree`,
        ...asOf.map((at) => `${cluster}/applications/${application}?${at}`),
      );
      for (const resource of NAMES.map((name) => `${cluster}/resources/apps/Deployment/${application}/${name}`)) {
        paths.push(
          `${resource}/versions`,
          `${resource}/diff?from=${iso(times[0])}`,
          ...asOf.map((at) => `${resource}?${at}`),
        );
      }
    }
  }
  paths.push(`/drifts/${(await service.get("/drifts")).items[0].id}`);
  const unasked = READS.filter(
    ({ path }) => !paths.some((asked) => new RegExp(`^${path.replace(/\{\w+\}/g, "[^/?]+")}(\\?|$)`).test(asked)),
  );
  expect(unasked.map(({ path }) => path).filter((path) => !/^\/(events|session|acknowledgements)/.test(path))).toEqual(
    [],
  );
  return Object.fromEntries(
    await Promise.all(paths.map(async (path) => [path, await (await service.fetch(path)).json()])),
  );
}

async function wreckProjections({ client }) {
  await client.unsafe(
    "truncate image_uses, deploys, conflicts, earlier_differences, heads, gaps, changes, episode_tallies, attributions; update applications set sync = 'Unknown'; update episodes set kind = 'Pod'",
  );
}

test("a rebuild gives the same answers on every route; pruning keeps those of the window, and a rebuild still agrees", async () => {
  const service = await servers.serve();
  await tellRandomly(service, 1, { cutEvery: 40 });
  const horizon = START + 1500 * SECOND;
  const times = [horizon, horizon + 300 * SECOND, horizon + 777 * SECOND];
  const before = await answers(service, times);
  expect(before["/drifts?limit=1000&user=early"].items.length).toBeGreaterThan(2);

  await wreckProjections(service);
  expect(await rebuild(service.databaseUrl)).toEqual({ clusters: 2, records: await count(service, "entries") });
  expect(await answers(service, times)).toEqual(before);

  const tables = ["entries", "snapshots", "events", "episode_tallies", "attributions"];
  const sizes = await Promise.all(tables.map((table) => count(service, table)));
  await prune(service.db, horizon, never);
  for (const [index, table] of tables.entries()) expect(await count(service, table), table).toBeLessThan(sizes[index]);

  const pruned = await answers(service, times);
  const inWindow = (item) => [item.closedAt, item.endedAt, item.at].every((time) => !time || time >= iso(horizon));
  // What an episode lost before the horizon is forgotten, with who made it.
  const recent = ({ users: _users, ...item }) => ({
    ...item,
    earlier: item.earlier?.filter(({ until }) => until >= iso(horizon)),
  });
  for (const [path, answer] of Object.entries(before)) {
    // Of an object that was deleted before the horizon, even that may be forgotten.
    const forgotten = pruned[path].status === 404 && (answer.to ?? answer.items?.[0] ?? answer).at < iso(horizon);
    if (forgotten) expect((answer.to ?? answer.items?.[0] ?? answer).hash, path).toBeNull();
    else if (path.endsWith("/versions"))
      expect(pruned[path].items?.filter(inWindow), path).toEqual(answer.items?.filter(inWindow));
    else if (/gaps|drifts\?|changes|deploys/.test(path))
      expect(pruned[path].items.map(recent), path).toEqual(answer.items.filter(inWindow).map(recent));
    else if (answer.status === 404) expect(pruned[path].status, path).toBe(404);
    else if (answer.from?.object === null) expect(pruned[path].fields, path).toEqual(answer.fields);
    else expect(pruned[path], path).toEqual(answer);
  }
  expect((await service.problem(`/clusters/east/applications/shop?at=${iso(horizon - 1)}`)).status).toBe(410);
  expect(await service.problem("/events", undefined, { "last-event-id": "1" })).toMatchObject({
    status: 410,
    parameter: "Last-Event-ID",
  });

  await wreckProjections(service);
  await rebuild(service.databaseUrl);
  expect(await answers(service, times)).toEqual(pruned);
});

test("the fleet's timeline, which is read from tallies, is the sum of its clusters', also after pruning", async () => {
  const service = await servers.serve();
  await tellRandomly(service, 3, { cutEvery: 25 });
  const roll = dice(4);
  const { items } = await service.get("/drifts?limit=1000");
  const instants = items.flatMap(({ openedAt, closedAt }) => [openedAt, closedAt ?? openedAt]).map(Date.parse);
  const edges = instants.flatMap((at) => [at, at - 1, at + 1, ...TALLY_SPANS.map((span) => at - (at % span))]);
  const seriesOf = async (search) => (await service.get(`/drifts/timeline?${search}`)).buckets;

  for (const horizon of [0, START + 1500 * SECOND]) {
    await prune(service.db, horizon, never);
    let counted = 0;
    for (let round = 0; round < 25; round++) {
      const [since, until] = [edges[roll(edges.length)], edges[roll(edges.length)]].toSorted();
      const range = `since=${iso(since)}&until=${iso(until)}&buckets=${[1, 3, 48, 1000][round % 4]}`;
      const [east, west] = [await seriesOf(`${range}&cluster=east`), await seriesOf(`${range}&cluster=west`)];
      const sums = east.map(({ at, opened, closed, open }, n) => ({
        at,
        opened: opened + west[n].opened,
        closed: closed + west[n].closed,
        open: open + west[n].open,
      }));
      expect(await seriesOf(range), range).toEqual(sums);
      counted += sums.reduce((sum, { opened }) => sum + opened, 0);
    }
    expect(counted).toBeGreaterThan(25);
  }
});

test("the record is the same however findings are cut into batches, with a restart between each", async () => {
  const records = [];
  for (const cutEvery of [1000, 3]) {
    const databaseUrl = await servers.postgres.createDatabase();
    await migrate(databaseUrl);
    const recorder = new Recorder(databaseUrl);
    await tellRandomly(recorder, 2, { cutEvery });
    // Attributions take ids as batches end, so what is compared leaves ids out.
    const plain = (text) => text.replace(/\b\d{12}\b/g, "id");
    const entries = await recorder.client`select at, body from entries where kind <> 'attribution' order by id`;
    const events =
      await recorder.client`select body from events where body not like '%"driftline.change.attributed"%' order by id`;
    const users = await recorder.client`select at, user_name from changes order by id`;
    // An event has a name only if that came in the same batch or an earlier one.
    const unnamed = events.map(({ body }) => body.replace(/,"(user|manager)":("[^"]*"|null)/g, ""));
    records.push([entries, unnamed, users].map((rows) => rows.map((row) => plain(JSON.stringify(row)))));
    await recorder.client.end();
  }
  expect(records[1]).toEqual(records[0]);
});

test("pruning everything keeps the present, an open episode and its user, and the numbering of events", async () => {
  const service = await servers.serve();
  const story = new Story("east", START).begin();
  story.wait().scale(5).audit("ann", story.at);
  await service.record(story.wait().object({ ...deployment("web", 5), touched: true }, ["shop"]));
  const present = () =>
    Promise.all(["/fleet", "/drifts", "/clusters/east/applications/shop"].map((path) => service.get(path)));
  const before = await present();
  await prune(service.db, Date.now(), never);
  expect(await present()).toEqual(before);
  expect([before[1].items[0].user, await count(service, "snapshots"), await service.items("/changes")]).toEqual([
    "ann",
    1,
    [],
  ]);
  await service.record(story.wait(DAY).scale(2), { restart: true });
  expect(Number((await service.get("/fleet")).lastEventId)).toBe(Number(before[0].lastEventId) + 2);
});

test("the service prunes by itself", async () => {
  const service = await servers.serve({ config: configWith({}, { retentionMs: 200 }) });
  await service.record(new Story("east").begin().wait().scale(5).wait().scale(2));
  await eventually(async () => expect(await service.items("/drifts")).toEqual([]));
});

describe("the audit join", () => {
  const usersOn = async (service) => {
    const [episode] = await service.items("/drifts");
    const { resources } = await service.get("/clusters/east/applications/shop");
    return [
      episode.user,
      episode.differences[0].user,
      resources[0].differences[0].user,
      (await service.items("/changes"))[0].user,
    ];
  };

  test.each(["before", "after"])(
    "names the user when the audit event comes %s the change, and takes it back in doubt",
    async (order) => {
      const service = await servers.serve();
      const story = new Story("east").begin().wait();
      const steps = [() => story.audit("ann", story.at).audit("ann", story.at), () => story.scale(5)];
      for (const step of order === "before" ? steps : steps.reverse()) await service.record(step(), { restart: true });
      expect(await usersOn(service)).toEqual(["ann", "ann", "ann", "ann"]);
      expect([
        (await service.items("/drifts?user=ann")).length,
        (await service.items("/changes?user=ann")).length,
      ]).toEqual([1, 1]);

      await service.record(story.audit("bob", story.at + 50));
      expect(await usersOn(service)).toEqual([null, undefined, undefined, null]);
      expect(await service.items("/drifts?user=ann")).toEqual([]);
    },
  );

  test("names who deleted a whole collection, also once the episode has closed", async () => {
    const service = await servers.serve();
    const objects = [deployment("web"), deployment("api")];
    const story = new Story("east").begin({ shop: objects }).wait();
    for (const object of objects) story.gone(object, ["shop"]).judge("shop", [verdict(object, "Missing")]);
    const deletedAt = story.at;
    await service.record(story);
    await service.record(
      story
        .wait()
        .audit("cat", deletedAt, { object: deployment(""), verb: "deletecollection" })
        .scale(2),
    );
    expect(await service.items("/drifts?user=cat")).toMatchObject([
      { user: "cat", closedAt: null },
      { user: "cat", ending: "reverted" },
    ]);
  });
});

describe("a writer", () => {
  test("that another has overtaken is refused, and adds nothing", async () => {
    const service = await servers.serve();
    const story = new Story("east").begin();
    await service.record(story);
    const successor = new Recorder(service.databaseUrl);
    await successor.record(story.wait().scale(5));
    await successor.client.end();
    const error = await service.record(story.wait().scale(5)).catch((error) => error);
    expect([error.message, service.writer.isPoison(error)]).toEqual([expect.stringContaining("another writer"), false]);
    await service.record(story.scale(5), { restart: true });
    expect((await service.items("/drifts")).length).toBe(1);
  });

  test("refuses a snapshot with a line break, which would give each later one the wrong body", async () => {
    const service = await servers.serve();
    const story = new Story("east").begin();
    const findings = story.take().map((finding) => {
      const { snapshot } = finding;
      return snapshot ? { ...finding, snapshot: { ...snapshot, json: `\n${snapshot.json}` } } : finding;
    });
    const error = await service.record({ cluster: "east", take: () => findings }).catch((error) => error);
    expect([error.code, service.writer.isPoison(error)]).toEqual(["23502", true]);
    expect(await count(service, "snapshots")).toBe(0);
  });

  test("forgets what a failed batch had drafted", async () => {
    const service = await servers.serve();
    const story = new Story("east").begin();
    await service.record(story);
    const error = await service.record(story.wait().scale(5).say({ kind: "application" })).catch((error) => error);
    expect(service.writer.isPoison(error)).toBe(true);
    await service.record(story.scale(5));
    expect((await service.items("/drifts")).length).toBe(1);
  });
});

test("what was recorded while every clock was ahead takes the time at which that ended", async () => {
  const service = await servers.serve();
  const story = new Story("east", START).begin();
  await service.record(
    story
      .wait(30 * DAY)
      .scale(5)
      .wait()
      .scale(6)
      .state("Blind", story.at)
      .wait()
      .state("Watching"),
  );
  story.at = START + 100 * SECOND;
  await service.record(story.say({ kind: "heard" }));
  await service.record(story.wait().scale(2));

  const paths = ["/clusters/east/applications/shop", "/drifts", "/changes", "/gaps"];
  const told = () => Promise.all(paths.map((path) => service.get(path)));
  const before = await told();
  const [turned, after] = [iso(START + 100 * SECOND), iso(START + 160 * SECOND)];
  expect(before).toMatchObject([
    { sync: "Synced" },
    { items: [{ openedAt: turned, closedAt: after, earlier: [{ since: turned, until: turned }] }] },
    { items: [{ at: after }, { at: turned }, { at: turned }] },
    { items: [{ startedAt: turned, endedAt: turned }] },
  ]);
  await rebuild(service.databaseUrl);
  expect(await told()).toEqual(before);
});

test("a finding from long ago does not take true times with it when the record is turned back", async () => {
  const service = await servers.serve();
  const story = new Story("east", START).begin().wait().scale(5).wait().scale(6);
  await service.record(story.wait(30 * DAY).scale(7));
  story.at = START;
  await service.record(story.say({ kind: "heard" }));
  expect((await service.items("/changes")).map(({ at }) => at)).toEqual(
    [120, 120, 60].map((seconds) => iso(START + seconds * SECOND)),
  );
});

test("a clock that is set to before the whole record changes none of its times", async () => {
  const service = await servers.serve();
  const story = new Story("east", START + 30 * DAY).begin().wait().scale(5).wait().scale(6);
  await service.record(story);
  const before = await service.items("/changes");
  story.at = START;
  await service.record(story.say({ kind: "heard" }));
  expect([before.length, await service.items("/changes")]).toEqual([2, before]);
});

describe("the schema", () => {
  test("is made once when migrations run at once, and a service waits for it", async () => {
    const service = await servers.serve({ migrate: false, wait: false });
    expect([(await service.problem("/fleet")).status, (await fetch(`${service.origin}/readyz`)).status]).toEqual([
      503, 503,
    ]);
    expect((await probeDatabase(service.databaseUrl)).schema).toBe("behind");
    const applied = await Promise.all([1, 2, 3].map(() => migrate(service.databaseUrl)));
    expect(applied.filter((names) => names.length > 0).length).toBe(1);
    await eventually(async () => (await service.status("/fleet")) === 200);
  });

  test("gains the tallies of the episodes that were stored before it had any", async () => {
    const service = await servers.serve();
    await tellRandomly(service, 5, { cutEvery: 1000 });
    const tallies = async () => [
      ...(await service.client`select span, at, sum(opened) as opened, sum(closed) as closed from episode_tallies group by span, at order by span, at`),
    ];
    const kept = await tallies();
    expect(kept.length).toBeGreaterThan(20);
    await service.client.unsafe(`
      drop table episode_tallies; drop function driftline_tally cascade;
      delete from schema_migrations where name like '%tall%'`);
    expect(await migrate(service.databaseUrl)).toEqual(["0004-episode-tallies", "0014-tally-lanes"]);
    expect(await tallies()).toEqual(kept);
  });

  test("is refused if it is newer, also by a service that is running", async () => {
    const service = await servers.serve();
    const { databaseUrl } = service;
    await service.client`insert into schema_migrations (name) values ('9999-later')`;
    const late = await servers.serve({ databaseUrl, wait: false });
    for (const attempt of [
      () => late.running.done,
      () => migrate(databaseUrl),
      () => rebuild(databaseUrl),
      () => service.running.done,
    ]) {
      await expect(attempt()).rejects.toThrow("newer than this release");
    }
  });
});
