import { createHash, timingSafeEqual } from "node:crypto";
import { type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import { gunzipSync } from "node:zlib";

/** An answer other than success. Its message goes to the sender. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, detail: string) {
    super(detail);
    this.status = status;
  }
}

const REFUSAL_HEADERS: Readonly<Record<number, Record<string, string>>> = {
  401: { "www-authenticate": "Bearer" },
  405: { allow: "POST" },
  503: { "retry-after": "1" },
};

/** Answers as RFC 9457 has it, and closes the connection, so that an unread body stays unread. */
export function refuse(response: ServerResponse, { status, message: detail }: Refusal): void {
  response.writeHead(status, {
    "content-type": "application/problem+json",
    connection: "close",
    ...REFUSAL_HEADERS[status],
  });
  response.end(JSON.stringify({ type: "about:blank", title: STATUS_CODES[status], status, detail }));
}

export function hasBearerToken(request: IncomingMessage, token: string): boolean {
  const offered = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(offered), digest(token));
}

/** The limit holds both before and after decompression. */
export async function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const tooLarge = new Refusal(413, `the body is over the limit of ${maxBytes / 2 ** 20} MiB`);
  if (Number(request.headers["content-length"]) > maxBytes) throw tooLarge;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge;
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks, size);
  try {
    return request.headers["content-encoding"] === "gzip" ? gunzipSync(body, { maxOutputLength: maxBytes }) : body;
  } catch (error) {
    throw error instanceof RangeError ? tooLarge : new Refusal(400, "the body is not gzip");
  }
}
