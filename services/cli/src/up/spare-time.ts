import { sleep } from "@driftline/service";

const WINDOW_MS = 50;
const SPARE_UTILIZATION = 0.5;

/** Resolves once this thread has time to spare, and after `patienceMs` at the latest. */
export async function untilSpareTime(patienceMs: number, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + patienceMs;
  while (performance.now() < deadline && !signal.aborted) {
    const before = performance.eventLoopUtilization();
    await sleep(WINDOW_MS, signal);
    if (performance.eventLoopUtilization(before).utilization < SPARE_UTILIZATION) return;
  }
}
