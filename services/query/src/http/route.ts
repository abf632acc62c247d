import type { FastifyReply, FastifyRequest } from "fastify";
import * as z from "zod";
import type { Gate } from "../access/gate.ts";
import type { EventFeed } from "../events/event-feed.ts";
import type { Reader } from "../read/reader.ts";
import type { EventStreams } from "./event-streams.ts";
import { parseParameters } from "./parameters.ts";

export const API_ROOT = "/api/v1";

/** One request, once its sender is known. */
export interface Exchange extends Reader {
  readonly request: FastifyRequest;
  readonly reply: FastifyReply;
  readonly gate: Gate;
  readonly feed: EventFeed;
  readonly streams: EventStreams;
}

/** What the OpenAPI document says of a route. Each is a GET. */
export interface Operation {
  readonly id: string;
  /** Under `API_ROOT`, with `{name}` for a parameter. */
  readonly path: string;
  readonly summary: string;
  readonly params: z.ZodObject;
  readonly query: z.ZodObject;
  readonly response: z.ZodType;
  /** The first is that of `response`. */
  readonly mediaTypes: readonly string[];
}

export interface Route extends Operation {
  /** Gives the answer, or nothing if it has taken over the reply. */
  serve(exchange: Exchange): Promise<unknown>;
}

interface Definition<Params extends z.ZodRawShape, Query extends z.ZodRawShape, Answer>
  extends Pick<Operation, "id" | "path" | "summary"> {
  readonly params: Params;
  readonly query: Query;
  readonly response: z.ZodType<Answer>;
  readonly mediaTypes?: readonly string[];
  answer(
    exchange: Exchange,
    params: z.output<z.ZodObject<Params>>,
    query: z.output<z.ZodObject<Query>>,
  ): Promise<NoInfer<Answer> | undefined>;
}

export function route<Params extends z.ZodRawShape, Query extends z.ZodRawShape, Answer>({
  answer,
  mediaTypes = ["application/json"],
  ...definition
}: Definition<Params, Query, Answer>): Route {
  const params = z.strictObject(definition.params);
  const query = z.strictObject(definition.query);
  return {
    ...definition,
    params,
    query,
    mediaTypes,
    serve: (exchange) =>
      answer(
        exchange,
        parseParameters(params, exchange.request.params),
        parseParameters(query, exchange.request.query),
      ),
  };
}
