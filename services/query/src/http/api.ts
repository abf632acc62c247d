import { Refusal } from "@driftline/service";
import type { FastifyInstance } from "fastify";
import { isUnavailable } from "../store/database.ts";
import { ROUTES } from "./routes.ts";
import type { ServerParts } from "./server-parts.ts";

/** The routes that need a known sender and the database. */
export async function apiRoutes(app: FastifyInstance, parts: ServerParts): Promise<void> {
  const { db, gate, feed, streams } = parts;
  app.decorateRequest("exchange");
  app.addHook("onRequest", async (request, reply) => {
    const viewer = await gate.admit(request);
    if (!parts.hasSchema())
      throw new Refusal(503, "It is waiting for the database and its schema.", { retryAfterSeconds: 1 });
    const retentionMs = parts.retentionMs();
    request.exchange = { request, reply, db, gate, feed, streams, viewer, now: Date.now(), retentionMs };
  });
  app.setErrorHandler((error) => {
    if (!isUnavailable(error)) throw error;
    throw new Refusal(503, "The database is away, or too busy to answer in time.", { retryAfterSeconds: 2 });
  });
  for (const route of ROUTES) app.route(route);
}
