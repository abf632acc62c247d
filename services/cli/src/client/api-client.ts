import { type IncomingMessage, request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@driftline/api";
import { messageOf, textAt, tryParseJson } from "@driftline/model";
import { secretSetting } from "../settings.ts";

export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

interface RequestOptions {
  readonly method?: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
}

const PAGE_SIZE = 1_000;
/** An event stream sends a comment well within this time, so silence means that the connection is dead. */
const SILENCE_LIMIT_MS = 60_000;
const RATE_LIMIT_RETRIES = 3;

export class ApiError extends Error {
  /** `status` is absent if no answer came. */
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Driftline's REST API. It uses `node:http`, as `fetch` refuses some ports and follows redirects. */
export class ApiClient {
  readonly server: string;
  readonly #token = secretSetting("DRIFTLINE_TOKEN");

  constructor(server: string) {
    const address = server.includes("://") ? server : `http://${server}`;
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (url?.protocol !== "http:" && url?.protocol !== "https:") {
      throw new Error("--server must be a URL such as https://driftline.example.com");
    }
    this.server = url.origin + url.pathname.replace(/(\/api\/v1)?\/*$/, "");
  }

  async get<Answer>(path: string, query: Query = {}): Promise<Answer> {
    return this.#read(await this.open(path, query));
  }

  async send<Answer>(method: "POST" | "DELETE", path: string, body?: object): Promise<Answer> {
    const headers = body === undefined ? undefined : { "content-type": "application/json" };
    return this.#read(await this.open(path, {}, { method, headers, body: JSON.stringify(body) }));
  }

  async #read<Answer>(response: IncomingMessage): Promise<Answer> {
    const body = tryParseJson(await text(response));
    if (body === undefined) throw new ApiError(`${this.server} did not answer in JSON; is it Driftline?`, 200);
    return body as Answer;
  }

  /** The items of a list, across its pages. `next` is set if `most` cut it short. */
  async list<Item>(path: string, query: Query = {}, most = Number.POSITIVE_INFINITY): Promise<Page<Item>> {
    const items: Item[] = [];
    let next: string | null = null;
    do {
      const limit = Math.min(most - items.length, PAGE_SIZE);
      const page: Page<Item> = await this.get(path, { ...query, limit, cursor: next ?? undefined });
      items.push(...page.items);
      next = page.next;
    } while (next !== null && items.length < most);
    return { items, next };
  }

  /** A successful answer, with its body not yet read. */
  async open(path: string, query: Query, options: RequestOptions = {}): Promise<IncomingMessage> {
    const url = new URL(`${this.server}/api/v1${path}`);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value));
    for (let attempt = 0; ; attempt++) {
      const response = await this.#request(url, options);
      if (response.statusCode === 200 || response.statusCode === 201) return response.setEncoding("utf8");
      const refusal = await this.#refusal(response);
      if (response.statusCode !== 429 || attempt === RATE_LIMIT_RETRIES) throw refusal;
      await sleep(Math.min(Number(response.headers["retry-after"]) || 1, 60) * 1_000);
    }
  }

  #request(url: URL, { method, headers: extra, body }: RequestOptions): Promise<IncomingMessage> {
    const headers = { ...extra, ...(this.#token !== undefined && { authorization: `Bearer ${this.#token}` }) };
    return new Promise((resolve, reject) => {
      const send = url.protocol === "https:" ? secureRequest : plainRequest;
      const request = send(url, { method, headers, timeout: SILENCE_LIMIT_MS }, resolve).end(body);
      request.on("timeout", () => request.destroy(new Error(`no answer in ${SILENCE_LIMIT_MS / 1_000} s`)));
      request.on("error", (error) => {
        const remedy = /certificate/.test(error.message)
          ? "Set NODE_EXTRA_CA_CERTS to the file of the CA that signed its certificate."
          : "Start one with `driftline up`, or name another with --server. `driftline diff` needs none.";
        reject(new ApiError(`cannot reach Driftline at ${this.server}: ${messageOf(error)}\n${remedy}`));
      });
    });
  }

  async #refusal(response: IncomingMessage): Promise<ApiError> {
    const { statusCode, statusMessage, headers } = response;
    const detail = textAt(tryParseJson(await text(response).catch(() => "")), ["detail"]);
    if (statusCode === 401) {
      const cause = this.#token === undefined ? "asks for a token; put one in" : "refused the token in";
      return new ApiError(`${this.server} ${cause} DRIFTLINE_TOKEN`, statusCode);
    }
    if (detail !== undefined && Number(statusCode) >= 500) {
      return new ApiError(`${this.server} answered ${statusCode}: ${detail}`, statusCode);
    }
    const hint = headers.location === undefined ? "; is it Driftline?" : `, to ${headers.location}`;
    return new ApiError(detail ?? `${this.server} answered ${statusCode} ${statusMessage}${hint}`, statusCode);
  }
}

export function clusterPath(cluster: string): string {
  return `/clusters/${encodeURIComponent(cluster)}`;
}

export function applicationPath(cluster: string, application: string): string {
  return `${clusterPath(cluster)}/applications/${encodeURIComponent(application)}`;
}
