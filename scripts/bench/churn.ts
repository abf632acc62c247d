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

/** Changes the fleet at a steady rate, and prints lag, memory and stream size for each tenth of the time. */
export async function churn(
  rig: Rig,
  clusters: readonly GeneratedCluster[],
  { rate, seconds, driftShare }: Load,
): Promise<void> {
  let lags: number[] = [];
  const subscription = await rig.subscribe(`?cluster=${clusters.at(-1)?.name}`, (text) => {
    lags.push(Date.now() - Date.parse(JSON.parse(text).time));
  });
  const [cpuBefore, ownBefore] = [rig.cpuSeconds(), process.cpuUsage()];
  const began = performance.now();
  const elapsed = (): number => (performance.now() - began) / 1000;
  let sent = 0;
  for (let window = 1; window <= WINDOWS; window++) {
    const end = (seconds * window) / WINDOWS;
    while (elapsed() < end) {
      for (const due = elapsed() * rate; sent < due && elapsed() < end; sent++) {
        const [cluster, round] = [clusters[sent % clusters.length], Math.floor(sent / clusters.length)];
        const isDrift = Math.floor((round + 1) * driftShare) > Math.floor(round * driftShare);
        await (isDrift ? cluster?.drift() : cluster?.turnOverPod());
      }
      await sleep(TICK_MS);
    }
    const lag =
      lags.length > 0 ? `lag p50 ${percentile(lags, 0.5)} ms, p95 ${percentile(lags, 0.95)} ms` : "no event heard";
    const sizes = `streams ${(await rig.streamMegabytes()).toFixed(0)} MB, memory ${breakdown(rig.megabytes())} MB`;
    console.log(`  ${end.toFixed(0).padStart(5)} s: ${(sent / elapsed()).toFixed(0)} changes/s, ${lag}, ${sizes}`);
    lags = [];
  }
  subscription.destroy();
  const cpu = Object.entries(rig.cpuSeconds()).map(([name, used]) => [
    name,
    ((used - (cpuBefore[name] ?? 0)) * 1000) / sent,
  ]);
  const own = process.cpuUsage(ownBefore);
  const generator = ((own.user + own.system) / 1000 / sent).toFixed(2);
  console.log(`  CPU a change: ${breakdown(Object.fromEntries(cpu), 2)} ms, and ${generator} ms to generate it`);
}
