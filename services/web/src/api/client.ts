import type { Answer, ReadOperations, Sent } from "@driftline/api";
import { parseJson, textAt } from "@driftline/model";
import { encodeSegment, type Params, queryString } from "../routing/routes.ts";
import { readToken } from "./token.ts";

/** A request that failed. `status` is absent if the server did not answer. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

/** Whether the server turned the sender away, as opposed to the request. */
export function isRefusal(error: unknown): boolean {
  return hasStatus(error, 401) || hasStatus(error, 403);
}

export type ApiPath = keyof ReadOperations;
export type Input<Path extends ApiPath> = Sent<ReadOperations[Path]> & {
  /** For a parameter of the query that has the same name as one of the path. */
  readonly query?: Params;
};
export type Output<Path extends ApiPath> = Answer<ReadOperations[Path]>;

export interface RequestOptions {
  readonly signal?: AbortSignal;
  readonly headers?: Readonly<Record<string, string>>;
}

/** Parameters that the path names go into it; the rest form the query. */
function urlOf(path: string, { query: namesakes, ...rest }: { readonly query?: Params }): string {
  const parameters: Params = rest;
  const query = { ...parameters };
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => {
    delete query[name];
    return encodeSegment(String(parameters[name]));
  });
  return `/api/v1${filled}${queryString({ ...query, ...namesakes })}`;
}

/** Sends a request with the viewer's token, and throws unless it succeeds. */
export async function send(
  url: string,
  init: RequestOptions & Pick<RequestInit, "method" | "body">,
): Promise<Response> {
  const token = readToken();
  const headers = { ...(token && { authorization: `Bearer ${token}` }), ...init.headers };
  const response = await fetch(url, { ...init, headers }).catch((error: unknown) => {
    throw init.signal?.aborted ? error : new ApiError("Driftline's server did not answer.");
  });
  if (!response.ok) throw new ApiError(await explanation(response), response.status);
  return response;
}

export function request<Path extends ApiPath>(
  path: Path,
  parameters: Input<Path>,
  options: RequestOptions = {},
): Promise<Response> {
  return send(urlOf(path, parameters), options);
}

export async function get<Path extends ApiPath>(
  path: Path,
  parameters: Input<Path>,
  options?: RequestOptions,
): Promise<Output<Path>> {
  const response = await request(path, parameters, options);
  const body: unknown = parseJson(await response.text());
  return body as Output<Path>;
}

/** A proxy's error page is no problem document, so it has only its status to tell. */
async function explanation(response: Response): Promise<string> {
  const problem = await response.json().catch(() => null);
  return textAt(problem, ["detail"]) ?? `The server answered with status ${response.status}.`;
}
