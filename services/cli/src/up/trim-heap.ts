import { Session } from "node:inspector/promises";
import { getHeapStatistics } from "node:v8";
import { limitHeapGrowth } from "../tune-v8.ts";
import type { ReconcilerThread } from "./reconciler-thread.ts";

const CHECK_MS = 500;
const HEAP_GROWTH_PERCENT = 120;
const IDLE_UTILIZATION = 0.2;
/** Collecting a larger heap at once would stall the services for seconds. */
const MAX_HEAP_BYTES = 1024 * 2 ** 20;

/**
 * The first pass leaves a heap several times the size of what is kept, and V8 holds on to it for as long as events
 * trickle in. This gives it back at the first idle moment, and has the heap grow in smaller steps from then on.
 */
export function trimHeapsOnceIdle(isReady: () => boolean, thread: ReconcilerThread): () => void {
  const busyMs = (): number => performance.eventLoopUtilization().active + thread.busyMs();
  let last = busyMs();
  const timer = setInterval(() => {
    const wasBusy = busyMs() - last > IDLE_UTILIZATION * CHECK_MS;
    last = busyMs();
    if (wasBusy || !isReady()) return;
    clearInterval(timer);
    limitHeapGrowth(HEAP_GROWTH_PERCENT);
    thread.trimHeap();
    void trimHeap();
  }, CHECK_MS);
  return () => clearInterval(timer);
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
