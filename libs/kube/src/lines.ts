const NEWLINE = 0x0a;

/** Splits a byte stream into lines. It looks at bytes, as U+2028 ends no line and a chunk may end within a character. */
export class LineSplitter {
  #pending: Buffer[] = [];
  #pendingBytes = 0;

  /** The size of the line that has begun and not ended. */
  get pendingBytes(): number {
    return this.#pendingBytes;
  }

  split(chunk: Buffer): string[] {
    const lines: string[] = [];
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      if (this.#pendingBytes === 0) lines.push(chunk.toString("utf8", start, end));
      else {
        lines.push(Buffer.concat([...this.#pending, chunk.subarray(start, end)]).toString());
        this.#pending = [];
        this.#pendingBytes = 0;
      }
      start = end + 1;
    }
    if (start < chunk.length) {
      this.#pending.push(chunk.subarray(start));
      this.#pendingBytes += chunk.length - start;
    }
    return lines;
  }
}
