import { Bus, FindingsWriter } from "@driftline/bus";
import { defaultConfig } from "@driftline/config";
import { type Finding, NO_RESOURCES, type ResourceVerdict } from "@driftline/model";
import { startQuery } from "@driftline/query";
import { createLogger, createRegistry } from "@driftline/service";
import { freePort, startNats, startPostgres } from "@driftline/testkit";

export type SyntheticFleet = Awaited<ReturnType<typeof startFleet>>;

/** The real query service, NATS and Postgres, fed with made-up findings in place of clusters. One in 50 has drifted. */
export async function startFleet(clusters: number, applicationsEach: number, webRoot: string) {
  const [nats, postgres, port] = await Promise.all([startNats(), startPostgres(), freePort()]);
  const logger = createLogger("fleet", "error");
  const settings = { url: nats.url };
  const query = await startQuery({
    config: defaultConfig(),
    databaseUrl: postgres.url,
    nats: settings,
    host: "127.0.0.1",
    port,
    logger,
    registry: createRegistry(),
    version: "0.0.0",
    migrate: true,
    webRoot,
  });
  const bus = new Bus({ settings, logger, registry: createRegistry(), role: "reconciler" });
  const writers: FindingsWriter[] = [];
  for (let cluster = 0; cluster < clusters; cluster++) {
    const writer = await FindingsWriter.open(bus, nameOf(cluster), new AbortController().signal);
    const applications = Array.from({ length: applicationsEach }, (_, application) =>
      applicationFinding(cluster, application, (cluster * 7 + application ** 2 * cluster + application) % 50 === 0),
    );
    writer.beginEpoch();
    await writer.add([clusterFinding(cluster), ...applications]).publish(nameOf(cluster), []);
    writers.push(writer);
  }
  // A writer takes one batch at a time.
  let last: Promise<unknown> = Promise.resolve();
  const publish = (cluster: number, finding: Finding): Promise<unknown> => {
    last = last.then(() => writers[cluster]?.add([finding]).publish(nameOf(cluster), []));
    return last;
  };
  // Unless it hears from a cluster, the server soon calls its verdicts unknown.
  const heartbeat = setInterval(() => {
    for (const cluster of writers.keys()) void publish(cluster, { kind: "heard", at: Date.now() });
  }, 15_000);
  return {
    url: `http://127.0.0.1:${port}`,
    /** Reports an application as drifted or not. */
    async report(cluster: number, application: number, drifted: boolean) {
      await publish(cluster, applicationFinding(cluster, application, drifted));
    },
    async stop() {
      clearInterval(heartbeat);
      await last;
      await Promise.all([bus.close(), query.stop()]);
      await Promise.all([nats.stop(), postgres.stop()]);
    },
  };
}

function nameOf(cluster: number): string {
  return `cluster-${cluster}`;
}

function clusterFinding(cluster: number): Finding {
  const verdict = {
    name: nameOf(cluster),
    reason: null,
    version: "v1.34.0",
    labels: {},
    problems: [],
    unusedRules: [],
  };
  return { kind: "cluster", at: Date.now(), verdict: { ...verdict, state: "Watching" } };
}

function applicationFinding(cluster: number, application: number, drifted: boolean): Finding {
  const name = `application-${application}`;
  const status = drifted ? "Missing" : "Synced";
  const resource: ResourceVerdict = { group: "", kind: "ConfigMap", namespace: name, name, status, reason: status };
  return {
    kind: "application",
    at: Date.now(),
    producer: "synthetic",
    verdict: {
      name,
      cluster: nameOf(cluster),
      namespace: name,
      origin: "config",
      source: `./${name}`,
      revision: "1",
      judged: true,
      problems: [],
      warnings: [],
      counts: { ...NO_RESOURCES, [status]: 1 },
      sync: drifted ? "OutOfSync" : "Synced",
    },
    resources: [resource],
    dropped: [],
    whole: true,
  };
}
