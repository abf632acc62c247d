import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { brokenOff } from "./client.ts";
import { ConnectionError } from "./errors.ts";
import { LineSplitter } from "./lines.ts";
import { ReadPace } from "./read-pace.ts";

/** etcd stores 1.5 MiB by default, which can be six times that as JSON. */
const MAX_LINE_BYTES = 64 * 2 ** 20;

export interface LineReader {
  readonly signal: AbortSignal;
  /** Told of each chunk, with the lines that it completes. Reading pauses until a returned promise resolves. */
  take(lines: readonly string[]): Promise<void> | undefined;
}

/** Reads a watch's body, and resolves when the other side ends it, in good order or by closing the connection. */
export function readLines(response: IncomingMessage, { signal, take }: LineReader): Promise<void> {
  const { socket } = response;
  const splitter = new LineSplitter();
  const pace = new ReadPace();
  let read: { lines: number; bytes: number } | undefined;
  let holds = 0;

  return new Promise((resolve, reject) => {
    function fail(error: unknown): void {
      reject(error);
      response.destroy();
    }

    function holdUntil(released: Promise<unknown>): void {
      holds++;
      response.pause();
      released.then(() => {
        if (--holds > 0) return;
        response.resume();
        socket.resume();
      }, fail);
    }

    /** One read of the socket comes as many chunks. */
    function endRead(): void {
      const restMs = read ? pace.restAfter(read.lines, read.bytes, performance.now()) : 0;
      read = undefined;
      if (restMs === 0 || response.complete) return;
      holdUntil(sleep(restMs));
      // It would else wake the process until the response's own buffer is full.
      socket.pause();
    }

    response.on("data", (chunk: Buffer) => {
      if (signal.aborted) return;
      try {
        const lines = splitter.split(chunk);
        if (read === undefined) setImmediate(endRead);
        read = { lines: (read?.lines ?? 0) + lines.length, bytes: (read?.bytes ?? 0) + chunk.length };
        const room = take(lines);
        if (splitter.pendingBytes > MAX_LINE_BYTES) throw new ConnectionError("a watch event is over 64 MiB");
        if (room) holdUntil(room);
      } catch (error) {
        fail(error);
      }
    });
    response.on("error", (error) => {
      const broken = brokenOff(error);
      if (broken.closed && !signal.aborted) resolve();
      else reject(broken);
    });
    response.on("close", resolve);
  });
}
