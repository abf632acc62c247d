import { Session } from "node:inspector/promises";
import { getHeapStatistics } from "node:v8";
import { limitHeapGrowth } from "../tune-v8.ts";

const CHECK_MS = 500;
const HEAP_GROWTH_PERCENT = 120;
const IDLE_UTILIZATION = 0.2;
/** Collecting a larger heap at once would stall the services for seconds. */
const MAX_HEAP_BYTES = 1024 * 2 ** 20;

/**
 * The first pass leaves a heap several times the size of what is kept, and V8 holds on to it for as long as events
 * trickle in. This gives it back at the first idle moment, and has the heap grow in smaller steps from then on.
 */
export function trimHeapOnceIdle(isReady: () => boolean): () => void {
  let last = performance.eventLoopUtilization();
  const timer = setInterval(() => {
    const { utilization } = performance.eventLoopUtilization(last);
    last = performance.eventLoopUtilization();
    if (utilization > IDLE_UTILIZATION || !isReady()) return;
    clearInterval(timer);
    limitHeapGrowth(HEAP_GROWTH_PERCENT);
    if (getHeapStatistics().used_heap_size < MAX_HEAP_BYTES) void collectAllGarbage();
  }, CHECK_MS);
  return () => clearInterval(timer);
}

/** Unlike `gc()`, this also shrinks the young generation and returns pages. The session opens no port. */
async function collectAllGarbage(): Promise<void> {
  const session = new Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage");
  // Disconnecting from inside the inspector's own callback would hang.
  setImmediate(() => session.disconnect());
}
