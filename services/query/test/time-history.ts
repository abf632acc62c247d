// Times every list route, filter and `at` query over a long history: npx tsx services/query/test/time-history.ts [entries]
import { startNats, startPostgres } from "@driftline/testkit";
import { CLUSTER_TIMELINE, growHistory, REQUESTS } from "./large-history.ts";
import { configWith, serve, token } from "./service.ts";

const ROUNDS = 20;
const entries = Number(process.argv[2] ?? 5_000_000);
const [postgres, nats] = await Promise.all([startPostgres({ settings: { max_wal_size: "8GB" } }), startNats()]);
try {
  const tokens = [token("all"), token("team", { applications: ["app-1?"] })];
  const service = await serve({ databaseUrl: postgres.url, nats: { url: nats.url }, config: configWith({ tokens }) });
  await growHistory(service, { clusters: 100, applications: 100, entries });
  const [size] = await service.client`
    select (select count(*) from entries) as entries, (select count(*) from changes) as changes,
           (select count(*) from episodes) as episodes, pg_size_pretty(pg_database_size(current_database())) as size`;
  console.log(size, "\n median    p95  (ms)");

  const scoped = ["/fleet", "/applications", "/drifts", "/changes", "/drifts/groups", "/drifts/timeline"];
  const unscoped = [...REQUESTS, CLUSTER_TIMELINE];
  for (const [bearer, path] of [...unscoped.map((path) => ["all", path]), ...scoped.map((path) => ["team", path])]) {
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      const began = performance.now();
      const response = await service.fetch(path, bearer);
      await response.arrayBuffer();
      if (!response.ok) throw new Error(`${path} answered ${response.status}`);
      times.push(performance.now() - began);
    }
    times.sort((left, right) => left - right);
    const figures = [0.5, 0.95].map((share) => times[Math.ceil(share * ROUNDS) - 1].toFixed(1).padStart(7));
    console.log(figures.join(""), bearer === "all" ? path : `${path} (scoped token)`);
  }
  await service.stop();
} finally {
  await Promise.all([postgres.stop(), nats.stop()]);
}
