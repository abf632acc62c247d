import { addAbortListener, setMaxListeners } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { onExit } from "signal-exit";
import { PROGRAM_LIMITS, type ProgramLimits } from "../limits.ts";
import { type Command, runProgram } from "./run-program.ts";

const MAX_PARALLEL_RENDERS = 4;
const MAX_PARALLEL_DOWNLOADS = 16;

/** Where programs run: a private folder, made when it is first needed, and a bound on how many run at once. */
export class Workspace {
  readonly #renders = pLimit(Math.min(availableParallelism(), MAX_PARALLEL_RENDERS));
  readonly #downloads = pLimit(MAX_PARALLEL_DOWNLOADS);
  readonly #abort = new AbortController();
  readonly #pending = new Set<Promise<unknown>>();
  #root: string | undefined;
  #unwatchExit: (() => void) | undefined;

  constructor(private readonly cacheDirectory?: string) {
    setMaxListeners(0, this.#abort.signal);
  }

  newFolder(): string {
    this.#abort.signal.throwIfAborted();
    // Someone may have cleared the cache, or the temporary folder.
    if (!this.#root || !existsSync(this.#root)) this.#root = realpathSync(this.#makeRoot());
    this.#unwatchExit ??= onExit(() => this.#abandon());
    return mkdtempSync(`${this.#root}/`);
  }

  discard(folder: string): void {
    // What cannot be removed now goes with the root.
    if (!this.#abort.signal.aborted) this.#track(rm(folder, { recursive: true, force: true })).catch(() => {});
  }

  /** Gives a new folder that `fill` has filled. It is the caller's to discard. */
  async filledFolder(fill: (folder: string) => Promise<unknown>): Promise<string> {
    const folder = this.newFolder();
    try {
      await fill(folder);
      return folder;
    } catch (error) {
      this.discard(folder);
      throw error;
    }
  }

  /** Does work that needs a processor, in a scratch folder. */
  render<T>(work: (scratch: string) => Promise<T>): Promise<T> {
    return this.#track(this.#renders(() => this.#inScratch(work)));
  }

  /** Does work that waits for the network, in a scratch folder. */
  download<T>(work: (scratch: string) => Promise<T>): Promise<T> {
    return this.#track(this.#downloads(() => this.#inScratch(work)));
  }

  /** The work's signal tells it to end: when its time is up, or when the workspace closes. */
  async within<T>(timeoutMs: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const own = new AbortController();
    const stop = (reason: string): void => own.abort(new Error(reason));
    const timer = setTimeout(stop, timeoutMs, `it took over ${timeoutMs / 1000} s`);
    const listener = addAbortListener(this.#abort.signal, () => stop("Driftline is shutting down"));
    try {
      return await work(own.signal);
    } finally {
      clearTimeout(timer);
      listener[Symbol.dispose]();
    }
  }

  run(command: Command, limits: ProgramLimits = PROGRAM_LIMITS): Promise<Buffer> {
    return runProgram(command, limits, this.#abort.signal);
  }

  /** Ends the running programs, and removes all files. */
  async close(): Promise<void> {
    this.#abort.abort();
    await Promise.allSettled(this.#pending);
    if (this.#root) await rm(this.#root, { recursive: true, force: true, maxRetries: 3 });
    this.#unwatchExit?.();
  }

  /** Ctrl-C does not reach the programs, since each leads a process group of its own. */
  #abandon(): void {
    this.#abort.abort();
    if (this.#root) rmSync(this.#root, { recursive: true, force: true, maxRetries: 3 });
  }

  #makeRoot(): string {
    if (this.cacheDirectory === undefined) return mkdtempSync(join(tmpdir(), "driftline-sources-"));
    const root = join(this.cacheDirectory, "checkouts");
    // A process that was killed has left its files here.
    rmSync(root, { recursive: true, force: true });
    mkdirSync(root, { recursive: true, mode: 0o700 });
    return root;
  }

  async #inScratch<T>(work: (scratch: string) => Promise<T>): Promise<T> {
    const scratch = this.newFolder();
    try {
      return await work(scratch);
    } finally {
      this.discard(scratch);
    }
  }

  #track<T>(work: Promise<T>): Promise<T> {
    this.#pending.add(work);
    return work.finally(() => this.#pending.delete(work));
  }
}
