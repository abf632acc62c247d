import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, tempDir } from "@driftline/testkit";
import { describe, expect, it, onTestFinished } from "vitest";
import { discover, KubeClient, listPages, WatchLost, watch } from "./index.ts";

// A scripted server, for the ways of failing that a real one cannot be made to show on demand.

const PODS = { group: "", version: "v1", kind: "Pod", plural: "pods" };
const event = (type, name, resourceVersion) =>
  `${JSON.stringify({ type, object: { kind: "Pod", apiVersion: "v1", metadata: { name, resourceVersion } } })}\n`;

async function serve(answer) {
  const server = createServer((request, response) => {
    const result = answer(new URL(request.url, "http://test"), response);
    if (result?.constructor === Object) response.end(JSON.stringify(result));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const kubeconfig = join(tempDir(), "config");
  const clusters = [{ name: "c", cluster: { server: `http://127.0.0.1:${server.address().port}` } }];
  writeFileSync(kubeconfig, JSON.stringify({ clusters, contexts: [{ name: "c", context: { cluster: "c" } }] }));
  const client = new KubeClient({ kubeconfig, context: "c" });
  onTestFinished(() => {
    client.close();
    server.close().closeAllConnections();
  });
  return client;
}

/** Each watch request gets the next script. */
async function follow(scripts, { storageVersion = "99", ...watcher } = {}) {
  const [heard, asked, stopping] = [[], [], new AbortController()];
  const client = await serve(({ searchParams }, response) => {
    if (!searchParams.has("watch")) return { metadata: { resourceVersion: storageVersion } };
    asked.push(searchParams.get("resourceVersion"));
    response.flushHeaders();
    return scripts.shift()?.(response);
  });
  const ended = watch(client, PODS, "5", {
    signal: stopping.signal,
    seen: ({ metadata }) => heard.push(metadata.name),
    gone: ({ metadata }) => heard.push(`-${metadata.name}`),
    ...watcher,
  }).catch((error) => error);
  onTestFinished(() => stopping.abort());
  return { heard, asked, ended };
}

describe("a watch", () => {
  it("joins lines that are split anywhere, and splits none at U+2028", async () => {
    const { heard } = await follow([
      async (response) => {
        const bytes = Buffer.from(event("ADDED", "é\u2028x", "6") + event("DELETED", "b", "7"));
        for (const [from, to] of [[0, bytes.indexOf(0xa9)], [bytes.indexOf(0xa9), -9], [-9]]) {
          response.write(bytes.subarray(from, to));
          await sleep(10);
        }
      },
    ]);
    await eventually(() => expect(heard).toEqual(["é\u2028x", "-b"]));
  });

  it("goes on from the last whole event or bookmark when it is ended or cut", async () => {
    const { heard, asked } = await follow([
      (response) => response.end(event("ADDED", "a", "6") + event("BOOKMARK", undefined, "8")),
      (response) =>
        response.write(event("MODIFIED", "b", "9") + event("ADDED", "half", "10").slice(0, 60), () =>
          response.destroy(),
        ),
    ]);
    await eventually(() => expect(asked).toEqual(["5", "8", "9"]));
    expect(heard).toEqual(["a", "b"]);
  });

  it.each([
    [
      "an error inside the stream",
      `${JSON.stringify({ type: "ERROR", object: { kind: "Status", code: 410, message: "too old" } })}\n`,
      /410: too old/,
    ],
    ["a broken line, which it does not quote", '{"data":"hunter2"\n', /^the watch sent a line that is not JSON$/],
    ["an end that comes at once, and does not spin", "", /ended as soon as it began/],
  ])("is lost on %s", async (_, text, message) => {
    const { ended, asked } = await follow([(response) => response.end(text)]);
    expect(await ended).toBeInstanceOf(WatchLost);
    expect((await ended).message).toMatch(message);
    expect(asked).toHaveLength(1);
  });

  it("is lost when the storage has gone back behind it", async () => {
    const { ended } = await follow([(response) => response.end(event("ADDED", "a", "50"))], { storageVersion: "9" });
    expect((await ended).cause).toMatchObject({ status: 410 });
  });

  it("is lost when it overruns its time, since it last heard anything", async () => {
    const { ended } = await follow([], { timing: { renewMs: 1, graceMs: 50, minLifeMs: 0 } });
    const lost = await ended;
    expect(lost.message).toMatch(/connection is dead/);
    expect(Date.now() - lost.since).toBeGreaterThanOrEqual(1000);
  });

  it("passes on what its watcher throws", async () => {
    const fault = new TypeError("a bug");
    const seen = () => {
      throw fault;
    };
    expect(await (await follow([(response) => response.write(event("ADDED", "a", "6"))], { seen })).ended).toBe(fault);
  });

  it("reads nothing more until there is room", async () => {
    const rooms = [];
    let stream;
    const script = (response) => {
      stream = response;
      response.write(event("ADDED", "a", "6"));
    };
    const { heard } = await follow([script], { pace: () => new Promise((resolve) => rooms.push(resolve)) });
    await eventually(() => heard.length === 1);
    stream.write(event("ADDED", "b", "7"));
    await sleep(100);
    expect(heard).toEqual(["a"]);
    rooms[0]();
    await eventually(() => expect(heard).toEqual(["a", "b"]));
  });
});

it("lists in pages, types the items, keeps long integers, and waits out a 429", async () => {
  let isThrottled = false;
  const client = await serve(({ searchParams }, response) => {
    if (!searchParams.has("continue")) return { metadata: { continue: "a+b" }, items: [{ metadata: { name: "a" } }] };
    isThrottled = !isThrottled;
    if (isThrottled) return response.writeHead(429, { "retry-after": "0.01" }).end();
    return response.end(
      `{"metadata":{"resourceVersion":"7"},"items":[{"metadata":{"name":"${searchParams.get("continue")}"},"n":9007199254740993}]}`,
    );
  });
  const pages = [];
  for await (const page of listPages(client, PODS)) pages.push(page);
  expect(pages.flatMap(({ objects }) => objects)).toEqual([
    { apiVersion: "v1", kind: "Pod", metadata: { name: "a" } },
    { apiVersion: "v1", kind: "Pod", metadata: { name: "a+b" }, n: 9007199254740993n },
  ]);
  expect(pages.at(-1).resourceVersion).toBe("7");
});

it("discovers a cluster that does not aggregate, and names the group that fails", async () => {
  const resource = (name, kind) => ({ name, kind, namespaced: true, verbs: ["list"] });
  const group = (name, ...versions) => ({
    preferredVersion: { groupVersion: `${name}/${versions.at(-1)}` },
    versions: versions.map((version) => ({ groupVersion: `${name}/${version}` })),
  });
  const answers = {
    "/api": { versions: ["v1"] },
    "/api/v1": { resources: [resource("pods", "Pod"), resource("pods/eviction", "Eviction")] },
    "/apis": { groups: [group("batch", "v1beta1", "v1"), group("metrics.k8s.io", "v1beta1")] },
    "/apis/batch/v1": { resources: [resource("jobs", "Job")] },
    "/apis/batch/v1beta1": { resources: [resource("jobs", "Job"), resource("cronjobs", "CronJob")] },
  };
  const client = await serve(
    ({ pathname }, response) => answers[pathname] ?? response.writeHead(503).end("a proxy's page"),
  );
  const { kinds, failedGroups } = await discover(client);
  expect(kinds.map(({ kind, versions }) => [kind, ...versions])).toEqual([
    ["Pod", "v1"],
    ["CronJob", "v1beta1"],
    ["Job", "v1", "v1beta1"],
  ]);
  expect(failedGroups).toEqual([
    { group: "metrics.k8s.io", reason: "metrics.k8s.io/v1beta1: the API server answered 503" },
  ]);
});
