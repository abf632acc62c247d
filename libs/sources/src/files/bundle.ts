import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { digestOf } from "../digest.ts";
import { MAX_RENDER_BYTES, MAX_RENDER_FILES, mebibytes } from "../limits.ts";
import { SourceError } from "../source-error.ts";

/**
 * All that one render may read, by relative path. Programs run on a copy of it and never in a checkout, so its digest
 * says whether to render again, and they cannot change a file that another render reads.
 */
export class Bundle {
  readonly #files = new Map<string, Buffer>();
  #bytes = 0;

  get files(): ReadonlyMap<string, Buffer> {
    return this.#files;
  }

  set(path: string, content: Buffer | string): void {
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    this.#bytes += bytes.length - (this.#files.get(path)?.length ?? 0);
    this.#files.set(path, bytes);
    if (this.#bytes > MAX_RENDER_BYTES || this.#files.size > MAX_RENDER_FILES) {
      throw new SourceError(
        `the source is over the limit of ${mebibytes(MAX_RENDER_BYTES)} or ${MAX_RENDER_FILES} files`,
      );
    }
  }

  digest(): string {
    return digestOf([...this.#files].flat());
  }

  /** Names the content, wherever it lies. */
  revision(): string {
    return digestOf(this.#files.values()).slice(0, 40);
  }

  writeTo(folder: string): void {
    for (const [path, content] of this.#files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
  }
}
