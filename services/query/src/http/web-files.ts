import { readdir, readFile } from "node:fs/promises";
import { extname, join, sep } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import type { FastifyReply, FastifyRequest } from "fastify";
import { Refusal } from "../refusal.ts";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const MEDIA_TYPES = new Map([
  [".html", "text/html; charset=utf-8"],
  [".js", "text/javascript; charset=utf-8"],
  [".css", "text/css; charset=utf-8"],
  [".svg", "image/svg+xml"],
  [".png", "image/png"],
  [".ico", "image/x-icon"],
  [".woff2", "font/woff2"],
  [".txt", "text/plain; charset=utf-8"],
]);

/** The names of these files hold a hash of their content. */
const ASSETS = "/assets/";
const INDEX = "/index.html";

interface WebFile {
  readonly type: string;
  readonly plain: Buffer;
  readonly gzipped: Buffer;
}

/** The built page. It is read whole when first asked for, so no part of a request ever becomes a path on disk. */
export class WebFiles {
  readonly #root: string;
  #files: Promise<Map<string, WebFile>> | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  /** Any path that is not a file's is one of the page's own. */
  async serve(path: string, request: FastifyRequest, reply: FastifyReply): Promise<Buffer> {
    this.#files ??= this.#read().catch(() => {
      this.#files = undefined;
      throw new Refusal(
        404,
        "The web page was not built into this installation. The API is at /api/v1, and /docs describes it.",
      );
    });
    const files = await this.#files;
    const isAsset = path.startsWith(ASSETS);
    const file = files.get(path) ?? (isAsset ? undefined : files.get(INDEX));
    if (file === undefined) throw new Refusal(404, "There is no such file.");
    reply.type(file.type).headers({
      "content-security-policy": POLICY,
      "cache-control": isAsset ? "public, max-age=31536000, immutable" : "no-cache",
      vary: "accept-encoding",
    });
    if (!/\bgzip\b(?!;\s*q=0(?![.\d]))/.test(request.headers["accept-encoding"] ?? "")) return file.plain;
    reply.header("content-encoding", "gzip");
    return file.gzipped;
  }

  async #read(): Promise<Map<string, WebFile>> {
    const files = new Map<string, WebFile>();
    for (const name of await readdir(this.#root, { recursive: true })) {
      const type = MEDIA_TYPES.get(extname(name));
      if (type === undefined) continue;
      const plain = await readFile(join(this.#root, name));
      files.set(`/${name.replaceAll(sep, "/")}`, { type, plain, gzipped: await promisify(gzip)(plain) });
    }
    return files;
  }
}
