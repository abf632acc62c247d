import { startNats, startPostgres } from "@driftline/testkit";
import { afterAll, beforeAll } from "vitest";
import { serve } from "./service.ts";

/** A real Postgres and NATS for the file, and services on them that are stopped with it. */
export function useServers() {
  const services = [];
  const servers = {
    /** A query service on a database of its own, or on the one given. */
    async serve(options = {}) {
      const databaseUrl = options.databaseUrl ?? (await servers.postgres.createDatabase());
      const service = await serve({ nats: { url: servers.nats.url }, ...options, databaseUrl });
      services.push(service);
      return service;
    },
  };
  beforeAll(async () => {
    [servers.postgres, servers.nats] = await Promise.all([startPostgres(), startNats()]);
  });
  afterAll(async () => {
    await Promise.all(services.map((service) => service.stop()));
    await Promise.all([servers.postgres?.stop(), servers.nats?.stop()]);
  });
  return servers;
}
