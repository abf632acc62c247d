// What a ReconcilerThread runs.
import { parentPort, workerData } from "node:worker_threads";
import { startReconciler } from "@driftline/reconciler";
import { createLogger, createThreadRegistry } from "@driftline/service";
import type { ThreadNews, ThreadRequest, ThreadSettings } from "./reconciler-thread.ts";
import { trimHeap } from "./trim-heap.ts";

const [CHECK_READY_MS, CHECK_UNREADY_MS] = [1_000, 50];

const { nats, logLevel }: ThreadSettings = workerData;
const registry = createThreadRegistry();
const reconciler = await startReconciler({ nats, registry, logger: createLogger("reconciler", logLevel) });

function tell(news: ThreadNews): void {
  parentPort?.postMessage(news);
}

function watchReadiness(told: boolean): void {
  const ready = reconciler.ready();
  if (ready !== told) tell({ ready });
  setTimeout(watchReadiness, ready ? CHECK_READY_MS : CHECK_UNREADY_MS, ready);
}

async function serve(request: ThreadRequest): Promise<void> {
  switch (request) {
    case "metrics":
      return tell({ metrics: await registry.getMetricsAsJSON() });
    case "trim":
      return trimHeap();
    case "stop":
      await reconciler.stop();
      // In a thread, this ends the thread alone.
      process.exit();
  }
}

parentPort?.on("message", serve);
watchReadiness(false);
