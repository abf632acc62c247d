import { DAY } from "@driftline/history/story";
import { beforeAll, expect, test } from "vitest";
import { Viewer } from "../src/access/viewer.ts";
import { API_ROOT } from "../src/http/route.ts";
import { ROUTES } from "../src/http/routes.ts";
import { createClient, databaseOver } from "../src/store/database.ts";
import { growHistory, REQUESTS } from "./large-history.ts";
import { useServers } from "./servers.ts";

const GROWING = ["entries", "changes", "episodes", "episode_tallies"];
const servers = useServers();
let service;

beforeAll(async () => {
  service = await servers.serve();
  await growHistory(service, { clusters: 5, applications: 30, entries: 120_000 });
});

/** The statements that the route sends. */
async function statementsOf(request) {
  const statements = [];
  const client = createClient(service.databaseUrl, {
    max: 1,
    debug: (_id, text, values) => statements.push({ text, values }),
  });
  const { pathname, searchParams } = new URL(request, "http://localhost");
  const matchOf = ({ url }) => new RegExp(`^${url.replace(/:(\w+)/g, "(?<$1>[^/]+)")}$`).exec(API_ROOT + pathname);
  const route = ROUTES.find(matchOf);
  const reply = { code() {}, header() {} };
  const exchange = {
    db: databaseOver(client),
    viewer: Viewer.ANYONE,
    now: Date.now(),
    retentionMs: 90 * DAY,
    request: { headers: {} },
    reply,
    feed: { head: async () => 0 },
  };
  const params = route.schema.params.parse({ ...matchOf(route).groups });
  await route.handler(
    { exchange, params, query: route.schema.querystring.parse(Object.fromEntries(searchParams)) },
    reply,
  );
  await client.end();
  return statements;
}

function nodesOf(plan) {
  return [plan, ...(plan.Plans ?? []).flatMap(nodesOf)];
}

test.each(REQUESTS.map((request) => [request.replace(/\d{4}-[\d:.TZ-]+/, "TIME"), request]))(
  "%s reads history through indexes, and little of it",
  async (_, request) => {
    const nodes = [];
    for (const { text, values } of await statementsOf(request)) {
      const [
        {
          "QUERY PLAN": [{ Plan: plan }],
        },
      ] = await service.client.unsafe(`explain (analyze, format json) ${text}`, values);
      nodes.push(...nodesOf(plan).filter((node) => GROWING.includes(node["Relation Name"])));
    }
    expect(nodes.length).toBeGreaterThan(0);
    expect(nodes.filter((node) => node["Node Type"] === "Seq Scan").map((node) => node["Relation Name"])).toEqual([]);
    const rowsOf = (node) => (node["Actual Rows"] + (node["Rows Removed by Filter"] ?? 0)) * node["Actual Loops"];
    expect(nodes.reduce((sum, node) => sum + rowsOf(node), 0)).toBeLessThan(5_000);
  },
);
