import { Session } from "node:inspector/promises";
import { getHeapStatistics } from "node:v8";
import { sleep } from "@driftline/service";
import { limitHeapGrowth } from "../tune-v8.ts";
import type { ReconcilerThread } from "./reconciler-thread.ts";

/** Idle means to be busy for less than this share of this time. Bursts come in waves, so their end is waited out. */
const AFTER_FIRST_PASS = { ms: 500, busyShare: 0.2 };
const AFTER_BURST = { ms: 10_000, busyShare: 0.05 };
const HEAP_GROWTH_PERCENT = 120;
/** A trim stalls the services for a moment, so the process must have grown by this factor since the last. */
const WORTHWHILE_GROWTH = 1.2;
/** Collecting a larger heap at once would stall them for seconds. */
const MAX_HEAP_BYTES = 1024 * 2 ** 20;

/**
 * The first pass, and each later burst of changes, leaves heaps far larger than what is kept. V8 holds on to them for
 * as long as events trickle in, so this gives them back once the process is idle, until the signal is aborted.
 */
export async function trimHeapsWhenIdle(
  isReady: () => boolean,
  thread: ReconcilerThread,
  signal: AbortSignal,
): Promise<void> {
  const busyMs = (): number => performance.eventLoopUtilization().active + thread.busyMs();
  let idle = AFTER_FIRST_PASS;
  let leastBytes = 0;
  while (!signal.aborted) {
    const before = busyMs();
    await sleep(idle.ms, signal);
    const bytes = process.memoryUsage.rss();
    leastBytes = Math.min(leastBytes, bytes);
    const isIdle = busyMs() - before < idle.busyShare * idle.ms && isReady() && !signal.aborted;
    if (!isIdle || bytes < WORTHWHILE_GROWTH * leastBytes) continue;
    if (idle === AFTER_FIRST_PASS) limitHeapGrowth(HEAP_GROWTH_PERCENT);
    thread.trimHeap();
    await trimHeap();
    [idle, leastBytes] = [AFTER_BURST, process.memoryUsage.rss()];
  }
}

/** Unlike `gc()`, this also shrinks the young generation and returns pages. The session opens no port. */
export async function trimHeap(): Promise<void> {
  if (getHeapStatistics().used_heap_size >= MAX_HEAP_BYTES) return;
  const session = new Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage");
  // Disconnecting from inside the inspector's own callback would hang.
  setImmediate(() => session.disconnect());
}
