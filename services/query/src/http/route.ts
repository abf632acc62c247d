import type { Answer, Operation } from "@driftline/api";
import type { FastifyReply, FastifyRequest, RouteOptions } from "fastify";
import type * as z from "zod";
import type { Gate } from "../access/gate.ts";
import type { EventFeed } from "../events/event-feed.ts";
import type { Reader } from "../read/reader.ts";
import type { EventStreams } from "./event-streams.ts";

export const API_ROOT = "/api/v1";

/** One request, once its sender is known. */
export interface Exchange extends Reader {
  readonly request: FastifyRequest;
  readonly reply: FastifyReply;
  readonly gate: Gate;
  readonly feed: EventFeed;
  readonly streams: EventStreams;
}

declare module "fastify" {
  interface FastifyRequest {
    /** Set by the API's `onRequest` hook. */
    exchange: Exchange;
  }
}

/** Gives the answer, or nothing if it has taken over the reply. */
type Handler<Of extends Operation> = (
  exchange: Exchange,
  query: z.output<Of["query"]>,
  params: z.output<Of["params"]>,
  body: z.output<NonNullable<Of["body"]>>,
) => Promise<Answer<Of> | undefined>;

/** The Fastify route of an operation. Its schemas check each request, and are what the OpenAPI document shows. */
export function route<Of extends Operation>(operation: Of, handle: Handler<Of>): RouteOptions {
  const { method, path, params, query, body, status, response, mediaTypes } = operation;
  return {
    method,
    url: API_ROOT + path.replace(/\{(\w+)\}/g, ":$1"),
    schema: { params, querystring: query, ...(body && { body }), response: { [status]: response } },
    // The answer to a HEAD is that of a GET with its body dropped, which for a stream could take for ever.
    exposeHeadRoute: mediaTypes.every((type) => type === "application/json"),
    async handler(request, reply) {
      reply.code(status);
      const input = [request.exchange, request.query, request.params, request.body] as Parameters<Handler<Of>>;
      return (await handle(...input)) ?? reply;
    },
  };
}
