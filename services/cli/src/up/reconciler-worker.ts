// What a ReconcilerThread runs.
import { parentPort } from "node:worker_threads";
import { startReconciler } from "@driftline/reconciler";
import { createLogger, createThreadRegistry, type RunningService } from "@driftline/service";
import type { ThreadNews, ThreadRequest, ThreadSettings } from "./reconciler-thread.ts";
import { trimHeap } from "./trim-heap.ts";

const [CHECK_READY_MS, CHECK_UNREADY_MS] = [1_000, 50];

const registry = createThreadRegistry();
let started: Promise<RunningService> | undefined;

function tell(news: ThreadNews): void {
  parentPort?.postMessage(news);
}

function watchReadiness(reconciler: RunningService, told: boolean): void {
  const ready = reconciler.ready();
  if (ready !== told) tell({ ready });
  setTimeout(watchReadiness, ready ? CHECK_READY_MS : CHECK_UNREADY_MS, reconciler, ready);
}

async function start({ nats, logLevel }: ThreadSettings): Promise<void> {
  started = startReconciler({ nats, registry, logger: createLogger("reconciler", logLevel) });
  watchReadiness(await started, false);
}

async function stop(): Promise<void> {
  await (await started)?.stop();
  // In a thread, this ends the thread alone.
  process.exit();
}

async function serve(request: ThreadRequest): Promise<void> {
  switch (request) {
    case "metrics":
      return tell({ metrics: await registry.getMetricsAsJSON() });
    case "trim":
      return trimHeap();
    case "stop":
      return stop();
    default:
      return start(request);
  }
}

parentPort?.on("message", serve);
