import { Refusal } from "@driftline/service";
import { createServer, healthRoutes } from "@driftline/service/http";
import type { FastifyInstance } from "fastify";
import { apiRoutes } from "./api.ts";
import { pageRoutes } from "./pages.ts";
import type { ServerParts } from "./server-parts.ts";
import { sessionRoute } from "./session.ts";
import { signInRoutes } from "./sign-in.ts";

/** Probes hold no data, and hooks have secrets of their own, so they may be called by any host name. */
const ANY_HOST = /^\/(healthz$|readyz$|hooks\/)/;

export function createQueryServer(parts: ServerParts): FastifyInstance {
  const { gate, hooks, logger, registry, ready } = parts;
  const app = createServer(logger);
  app.addHook("onRequest", async (request) => {
    if (!ANY_HOST.test(request.routeOptions.url ?? "")) gate.checkHost(request);
  });
  app.addHook("onResponse", (request, reply, done) => {
    parts.onAnswer(request.routeOptions.url ?? "other", reply.statusCode, reply.elapsedTime / 1000);
    done();
  });
  app.register(healthRoutes, {
    registry,
    ready,
    async guardMetrics(request) {
      if ((await gate.admit(request)).seesAll) return;
      throw new Refusal(403, "Metrics count the whole fleet, so they need a token with no limit on its scope.");
    },
  });
  app.register(apiRoutes, parts);
  app.register(sessionRoute, parts);
  app.register(signInRoutes, parts);
  app.register(pageRoutes, parts);
  if (hooks) app.register(hooks);
  return app;
}
