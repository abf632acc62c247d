import { setTimeout as sleep } from "node:timers/promises";
import { breakdown, percentile } from "./figures.ts";
import type { GeneratedCluster } from "./fleet.ts";
import type { Rig } from "./rig.ts";

const TICK_MS = 20;
const WINDOWS = 10;

export interface Load {
  readonly rate: number;
  readonly seconds: number;
  /** The share of changes that open or close an episode. The others make or delete a Pod. */
  readonly driftShare: number;
}

/** Changes the fleet at a steady rate, and prints lag, memory, stream size and CPU for each tenth of the time. */
export async function churn(
  rig: Rig,
  clusters: readonly GeneratedCluster[],
  { rate, seconds, driftShare }: Load,
): Promise<void> {
  const lags: number[] = [];
  const subscription = await rig.subscribe(`?cluster=${clusters.at(-1)?.name}`, (text) => {
    lags.push(Date.now() - Date.parse(JSON.parse(text).time));
  });
  const began = performance.now();
  const elapsed = (): number => (performance.now() - began) / 1000;
  let sent = 0;
  const atStart = usageOf(rig, sent);
  for (let window = 1; window <= WINDOWS; window++) {
    const [end, before, heardBefore] = [(seconds * window) / WINDOWS, usageOf(rig, sent), lags.length];
    while (elapsed() < end) {
      for (const due = elapsed() * rate; sent < due && elapsed() < end; sent++) {
        const [cluster, round] = [clusters[sent % clusters.length], Math.floor(sent / clusters.length)];
        const isDrift = Math.floor((round + 1) * driftShare) > Math.floor(round * driftShare);
        await (isDrift ? cluster?.drift() : cluster?.turnOverPod());
      }
      await sleep(TICK_MS);
    }
    const lag = describeLags(lags.slice(heardBefore));
    const sizes = `streams ${(await rig.streamMegabytes()).toFixed(0)} MB, memory ${breakdown(rig.megabytes())} MB`;
    console.log(`  ${end.toFixed(0).padStart(5)} s: ${(sent / elapsed()).toFixed(0)} changes/s, ${lag}, ${sizes}`);
    console.log(`           ${cpuForAChange(before, usageOf(rig, sent))}`);
  }
  subscription.destroy();
  console.log(`  in all: ${describeLags(lags)}, ${cpuForAChange(atStart, usageOf(rig, sent))}`);
}

function describeLags(lags: readonly number[]): string {
  return lags.length > 0 ? `lag p50 ${percentile(lags, 0.5)} ms, p95 ${percentile(lags, 0.95)} ms` : "no event heard";
}

interface Usage {
  readonly changes: number;
  readonly cpuSeconds: Readonly<Record<string, number>>;
}

function usageOf(rig: Rig, changes: number): Usage {
  const { user, system } = process.cpuUsage();
  return { changes, cpuSeconds: { ...rig.cpuSeconds(), generator: (user + system) / 1e6 } };
}

function cpuForAChange(before: Usage, after: Usage): string {
  const shares = Object.entries(after.cpuSeconds).map(([name, used]) => [
    name,
    ((used - (before.cpuSeconds[name] ?? 0)) * 1000) / (after.changes - before.changes),
  ]);
  return `CPU for a change ${breakdown(Object.fromEntries(shares), 2)} ms`;
}
