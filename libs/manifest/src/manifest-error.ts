/** A fault in a manifest. Its text never quotes the file's content, which may hold a secret. */
export class ManifestError extends Error {
  override readonly name = "ManifestError";

  constructor(
    readonly file: string,
    /** Counted from 1. */
    readonly line: number | undefined,
    readonly reason: string,
  ) {
    super(`${file}${line === undefined ? "" : `:${line}`}: ${reason}`);
  }
}
