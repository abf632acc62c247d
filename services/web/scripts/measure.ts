// Measures the built page in Chromium at 10,000 applications on 100 clusters. Prints the table in docs/web.md.
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { eventually } from "@driftline/testkit";
import type { Page } from "playwright-core";
import { launchBrowser, openPage } from "../test/browser.ts";
import { type SyntheticFleet, startFleet } from "./synthetic-fleet.ts";

const CLUSTERS = 100;
const APPLICATIONS_EACH = 100;
const SECONDS = 5;

/** The times between frames while the grid scrolls by `step` pixels a frame, turning round at each end. */
async function frames(page: Page, step: number): Promise<string> {
  const times = await page.evaluate<number[]>(`(async () => {
    const grid = document.querySelector("[role=grid]");
    const times = [];
    let step = ${step};
    let last = await new Promise(requestAnimationFrame);
    for (const end = last + ${SECONDS * 1000}; last < end; ) {
      const before = grid.scrollTop;
      grid.scrollBy(step, step);
      if (grid.scrollTop === before) step = -step;
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times.sort((a, b) => a - b);
  })()`);
  const at = (share: number): string => `${times[Math.floor((times.length - 1) * share)]?.toFixed(0)} ms`;
  return `${times.length} frames: median ${at(0.5)}, 95th percentile ${at(0.95)}`;
}

/** Changes 100 applications a second, all over the fleet. */
async function churn(fleet: SyntheticFleet): Promise<void> {
  const start = performance.now();
  for (let sent = 0; sent < SECONDS * 100; sent++) {
    await fleet.report(sent % CLUSTERS, (sent * 37 + Math.floor(sent / CLUSTERS)) % APPLICATIONS_EACH, true);
    await sleep(Math.max(start + sent * 10 - performance.now(), 0));
  }
}

async function timed(action: () => Promise<unknown>): Promise<string> {
  const start = performance.now();
  await action();
  return `${(performance.now() - start).toFixed(0)} ms`;
}

async function measure(page: Page, fleet: SyntheticFleet): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const metric = async (wanted: string): Promise<number> =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === wanted)?.value ?? Number.NaN;

  async function row(what: string, action: () => Promise<string>): Promise<void> {
    const before = await metric("TaskDuration");
    const result = await action();
    console.log(`| ${what} | ${result} | ${(((await metric("TaskDuration")) - before) * 1000).toFixed(0)} ms |`);
  }

  const grid = page.getByRole("grid");
  console.log("| what | result | the page's main thread |\n| --- | --- | --- |");
  await row("Open the fleet, until the grid shows", () => timed(() => page.goto("/").then(() => grid.waitFor())));
  await row(`Scroll the grid diagonally for ${SECONDS} s`, () => frames(page, 20));
  await row(
    `100 changes a second for ${SECONDS} s`,
    async () => (await Promise.all([frames(page, 0), churn(fleet)]))[0],
  );
  await page.getByRole("link", { name: "List", exact: true }).click();
  await row(`Scroll the list for ${SECONDS} s`, () => frames(page, 60));
  await devtools.send("HeapProfiler.collectGarbage");
  console.log(`\nJavaScript heap: ${((await metric("JSHeapUsedSize")) / 2 ** 20).toFixed(0)} MB`);
}

const fleet = await startFleet(CLUSTERS, APPLICATIONS_EACH, fileURLToPath(new URL("../dist", import.meta.url)));
const browser = await launchBrowser();
try {
  const total = async (): Promise<number> => {
    const { applications } = await (await fetch(`${fleet.url}/api/v1/fleet`)).json();
    return applications.Synced + applications.OutOfSync;
  };
  await eventually(async () => (await total()) === CLUSTERS * APPLICATIONS_EACH, {
    timeoutMs: 120_000,
    intervalMs: 500,
  });
  const { page } = await openPage(browser, fleet.url);
  await measure(page, fleet);
} finally {
  await browser.close();
  await fleet.stop();
}
