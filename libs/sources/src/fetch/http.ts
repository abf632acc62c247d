import type { IncomingHttpHeaders } from "node:http";
import { buffer } from "node:stream/consumers";
import { messageOf } from "@driftline/model";
import { Fields } from "../fields.ts";
import { FETCH_LIMITS, mebibytes } from "../limits.ts";
import { scrubStderr } from "../programs/scrub-stderr.ts";
import type { Workspace } from "../programs/workspace.ts";
import { SourceError } from "../source-error.ts";
import { type Credentials, type Repository, secretsOf } from "./access.ts";
import type { Connections } from "./connections.ts";
import { DownloadError } from "./download-error.ts";
import { isLinkLocal, withoutCredentials } from "./repository-url.ts";

export type Bytes = AsyncIterable<Uint8Array>;

export interface HttpRequest {
  readonly method?: "GET" | "HEAD" | "POST";
  readonly headers?: Readonly<Record<string, string | undefined>>;
  readonly body?: string;
}

export interface HttpResponse {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Bytes;
  /** Where it came from, after redirects. */
  readonly url: URL;
}

const MAX_REDIRECTS = 10;
const CONNECT_TIMEOUT_MS = 10_000;

/** The requests of one download. */
export class HttpSession {
  private constructor(
    private readonly connections: Connections,
    readonly signal: AbortSignal,
  ) {}

  /** Runs the work, and closes its connections. */
  static async open<T>(
    credentials: Credentials,
    signal: AbortSignal,
    work: (http: HttpSession) => Promise<T>,
    connectTimeoutMs = CONNECT_TIMEOUT_MS,
  ): Promise<T> {
    // Loading the HTTP client takes time that most runs need not spend.
    const { Connections } = await import("./connections.ts");
    const connections = new Connections(credentials, connectTimeoutMs);
    try {
      return await work(new HttpSession(connections, signal));
    } finally {
      await connections.close();
    }
  }

  /** It follows redirects, and takes no `authorization` to another origin. */
  async request(url: URL, { method = "GET", headers, body }: HttpRequest = {}, redirects = 0): Promise<HttpResponse> {
    if (!/^https?:$/.test(url.protocol) || isLinkLocal(url))
      throw new SourceError(`${withoutCredentials(url.href)} is refused: it is no web address, or a link-local one`);
    const response = await this.connections.to(url).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: { "user-agent": "driftline", ...headers },
      body,
      signal: this.signal,
    });
    const [status, location] = [response.statusCode, response.headers.location];
    if (status >= 300) await response.body.dump();
    if (status < 300 || status >= 400 || typeof location !== "string" || method === "POST")
      return { status, headers: response.headers, body: response.body.on("error", () => {}), url };
    if (redirects === MAX_REDIRECTS) throw new Error("it redirects without end");
    const next = new URL(location, url);
    const authorization = next.origin === url.origin ? headers?.authorization : undefined;
    return this.request(next, { method, headers: { ...headers, authorization } }, redirects + 1);
  }
}

/** Does a download from `url`, within the limits of a fetch. Any failure of the network is told as one of that URL. */
export function overHttp<T>(
  workspace: Workspace,
  { url, credentials }: Repository,
  work: (http: HttpSession, scratch: string) => Promise<T>,
): Promise<T> {
  return workspace.download((scratch) =>
    workspace
      .within(FETCH_LIMITS.timeoutMs, (signal) => HttpSession.open(credentials, signal, (http) => work(http, scratch)))
      .catch((error) => {
        if (error instanceof SourceError) throw error;
        throw new DownloadError(url.href, scrubStderr(messageOf(error), { secrets: secretsOf(credentials), scratch }));
      }),
  );
}

/** The body of a success. */
export function bodyOf({ status, body }: HttpResponse): Bytes {
  if (status >= 300) throw new Error(`the server answered ${status}`);
  return body;
}

export async function* atMost(limit: number, subject: string, bytes: Bytes): Bytes {
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > limit) throw new SourceError(`${subject} is over the limit of ${mebibytes(limit)}`);
    yield chunk;
  }
}

export function readAtMost(limit: number, subject: string, response: HttpResponse): Promise<Buffer> {
  return buffer(atMost(limit, subject, bodyOf(response)));
}

export async function readJson(limit: number, subject: string, response: HttpResponse): Promise<Fields> {
  return Fields.parseJson(await readAtMost(limit, subject, response));
}

export function basicAuthorization({ username, password }: Credentials): string | undefined {
  return username || password
    ? `Basic ${Buffer.from(`${username ?? ""}:${password ?? ""}`).toString("base64")}`
    : undefined;
}
