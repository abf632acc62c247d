import { Refusal } from "@driftline/service";
import type { FastifyInstance } from "fastify";
import type { ServerParts } from "./server-parts.ts";

/** What people open in a browser. Many servers are never asked for it, so each part is loaded on first use. */
export async function pageRoutes(app: FastifyInstance, { webRoot, logger }: ServerParts): Promise<void> {
  const openApi = once(async () => (await import("./openapi.ts")).openApiDocument());
  const webFiles = once(async () => webRoot && (await import("./web-files.ts")).webFileServer(webRoot, logger));

  app.get("/openapi.json", openApi);
  app.get("/docs", async (_request, reply) => {
    const { docsPage, DOCS_POLICY } = await import("./docs-page.ts");
    reply.type("text/html; charset=utf-8").header("content-security-policy", DOCS_POLICY);
    return docsPage(await openApi());
  });
  app.get("/*", async (request, reply) => {
    if (/^\/(api|hooks)([/?]|$)/.test(request.url)) throw new Refusal(404, "There is no such route; /docs lists them.");
    const server = await webFiles();
    if (!server) throw new Refusal(404, "This installation has no web page. /docs describes the API.");
    server.routing(request.raw, reply.hijack().raw);
  });
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make();
    return made;
  };
}
