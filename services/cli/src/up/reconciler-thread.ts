import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { NatsSettings } from "@driftline/bus";
import type { MetricsSample, RunningService } from "@driftline/service";

export interface ThreadSettings {
  readonly nats: NatsSettings;
  readonly logLevel: string | undefined;
}

export type ThreadRequest = ThreadSettings | "metrics" | "trim" | "stop";
export type ThreadNews = { readonly ready: boolean } | { readonly metrics: MetricsSample };

/** A quarter of V8's usual size. The fold is no slower for it. */
const YOUNG_GENERATION_MB = 12;

/** The reconciler on a thread of its own, so that judging holds up neither the watches nor the API. */
export class ReconcilerThread implements RunningService {
  readonly #worker: Worker;
  readonly #ended: Promise<unknown>;
  readonly #awaitingMetrics: ((sample: MetricsSample) => void)[] = [];
  #ready = false;
  #hasEnded = false;

  /** It loads its code at once, and then waits for `start`. */
  constructor(onFailure: (error: unknown) => void) {
    // The build puts that file beside the bundle.
    this.#worker = new Worker(new URL("./reconciler-worker.js", import.meta.url), {
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    this.#ended = once(this.#worker, "exit")
      .catch(onFailure)
      .finally(() => {
        this.#hasEnded = true;
        for (const answer of this.#awaitingMetrics.splice(0)) answer([]);
      });
    this.#worker.on("message", (news: ThreadNews) => {
      if ("ready" in news) this.#ready = news.ready;
      else this.#awaitingMetrics.shift()?.(news.metrics);
    });
  }

  start(settings: ThreadSettings): void {
    this.#ask(settings);
  }

  ready(): boolean {
    return this.#ready && !this.#hasEnded;
  }

  metrics(): Promise<MetricsSample> {
    if (this.#hasEnded) return Promise.resolve([]);
    this.#ask("metrics");
    return new Promise((resolve) => this.#awaitingMetrics.push(resolve));
  }

  /** How long its event loop has been busy, in all. */
  busyMs(): number {
    return this.#worker.performance.eventLoopUtilization().active;
  }

  trimHeap(): void {
    this.#ask("trim");
  }

  async stop(): Promise<void> {
    this.#ask("stop");
    await this.#ended;
  }

  #ask(request: ThreadRequest): void {
    this.#worker.postMessage(request);
  }
}
