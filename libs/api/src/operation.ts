import * as z from "zod";
import { EXPORT_MEDIA_TYPES } from "./parameters.ts";

type HttpMethod = "GET" | "POST" | "DELETE";

/** One method on one path of the REST API. The server checks requests against it, and describes itself from it. */
export interface Operation<
  Method extends HttpMethod = HttpMethod,
  Path extends string = string,
  Params extends z.ZodRawShape = z.ZodRawShape,
  Query extends z.ZodRawShape = z.ZodRawShape,
  Response extends z.ZodType = z.ZodType,
  Body extends z.ZodType = z.ZodType,
> {
  readonly method: Method;
  /** Under `/api/v1`, with `{name}` for a parameter. */
  readonly path: Path;
  readonly summary: string;
  readonly params: z.ZodObject<Params, z.core.$strict>;
  readonly query: z.ZodObject<Query, z.core.$strict>;
  readonly body?: Body;
  readonly status: number;
  readonly response: Response;
  /** The first is that of `response`. */
  readonly mediaTypes: readonly string[];
}

type NoParameters = Record<never, never>;

/**
 * Unknown parameters are refused: a misspelt filter would otherwise let everything through. A list that takes a
 * `format` has the media types of an export.
 */
export function operation<
  Path extends string,
  Response extends z.ZodType,
  Params extends z.ZodRawShape = NoParameters,
  Query extends z.ZodRawShape = NoParameters,
  Method extends HttpMethod = "GET",
  Body extends z.ZodType = z.ZodUndefined,
>(definition: {
  readonly method?: Method;
  readonly path: Path;
  readonly summary: string;
  readonly params?: Params;
  readonly query?: Query;
  readonly body?: Body;
  readonly status?: number;
  readonly response: Response;
  readonly mediaTypes?: readonly string[];
}): Operation<NoInfer<Method>, Path, NoInfer<Params>, NoInfer<Query>, Response, NoInfer<Body>> {
  return {
    method: "GET" as Method,
    status: 200,
    mediaTypes:
      definition.query && "format" in definition.query ? Object.values(EXPORT_MEDIA_TYPES) : ["application/json"],
    ...definition,
    params: z.strictObject(definition.params ?? ({} as Params)),
    query: z.strictObject(definition.query ?? ({} as Query)),
  };
}

/** A flag is a boolean until it is put in a URL. */
type SentAs<Schema extends z.ZodType, Input = z.input<Schema>, Output = z.output<Schema>> = {
  readonly [Name in keyof Input]: NonNullable<Output[Name & keyof Output]> extends boolean ? boolean : Input[Name];
};

/** What a client gives an operation: the parameters of its path, and those of its query that have other names. */
export type Sent<Of extends Operation, Params extends z.ZodRawShape = Of["params"]["shape"]> = SentAs<
  z.ZodObject<Params & Omit<Of["query"]["shape"], keyof Params>>
>;
export type Answer<Of extends Operation> = z.output<Of["response"]>;
