import { millisecondsOf, percentile } from "./figures.ts";
import type { GeneratedCluster } from "./fleet.ts";
import type { Rig } from "./rig.ts";

const SAMPLES = 40;

interface Target {
  readonly cluster: string;
  readonly application: string;
  readonly at: string;
}

function routesFor({ cluster, application, at }: Target): Record<string, string> {
  const filters = {
    "": "",
    cluster: `cluster=${cluster}`,
    application: `application=${application}`,
    kind: "kind=Deployment",
    namespace: `namespace=${application}`,
    manager: "manager=kubectl-annotate",
    "user (no match)": "user=nobody",
    since: `since=${at}`,
    until: `until=${at}`,
    "cluster, kind, until": `cluster=${cluster}&kind=Service&until=${at}`,
  };
  const filtered = ["/drifts", "/changes"].flatMap((route) =>
    Object.entries(filters).map(([name, search]) => [`${route} ${name}`, `${route}?${search}`]),
  );
  const report = `/clusters/${cluster}/applications/${application}`;
  const resource = `/clusters/${cluster}/resources/apps/Deployment/${application}/web`;
  return {
    "/fleet": "/fleet",
    "/clusters": "/clusters",
    "/applications": "/applications",
    "/applications sync": "/applications?sync=OutOfSync",
    "/applications q": `/applications?q=${application}`,
    gaps: `/clusters/${cluster}/gaps`,
    unmanaged: `/clusters/${cluster}/unmanaged`,
    report,
    "report at": `${report}?at=${at}`,
    "tree at": `${report}/tree?at=${at}`,
    "resource at": `${resource}?at=${at}`,
    versions: `${resource}/versions`,
    "/drifts open": "/drifts?open=true",
    "/drifts/groups": "/drifts/groups",
    "/drifts/timeline": "/drifts/timeline",
    ...Object.fromEntries(filtered),
  };
}

/** Asks each route about different applications and times since `since`, and prints its 95th percentile. */
export async function timeRoutes(rig: Rig, clusters: readonly GeneratedCluster[], since: number): Promise<void> {
  const [rows] =
    await rig.sql`select count(*)::int as entries, pg_database_size(current_database()) / 1048576 as size from entries`;
  console.log(`  ${rows?.entries} rows in the record; the database takes ${rows?.size} MB`);
  const times = new Map<string, number[]>();
  const span = Date.now() - since;
  for (let sample = 0; sample < SAMPLES; sample++) {
    const { name = "", applications = [] } = clusters[(sample * 7) % clusters.length] ?? {};
    const application = applications[(sample * 13) % applications.length] ?? "";
    const at = new Date(since + (span * (sample + 0.5)) / SAMPLES).toISOString();
    for (const [label, path] of Object.entries(routesFor({ cluster: name, application, at }))) {
      times.set(label, [...(times.get(label) ?? []), await millisecondsOf(() => rig.get(path))]);
    }
  }
  for (const [label, samples] of times)
    console.log(`  ${label.padEnd(32)} p95 ${percentile(samples, 0.95).toFixed(1).padStart(7)} ms`);
}
