import { mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { loadConfig } from "./load-config.ts";
import { watchConfig } from "./watch-config.ts";

const DAY = 86_400_000;
const PATIENCE = { timeout: 10_000 };

it("follows edits, survives a broken one, and sees a ConfigMap's symlink swapped", async () => {
  const folder = mkdtempSync(join(tmpdir(), "config-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "driftline.yaml");
  const replace = (name: string, text: string) => {
    writeFileSync(join(folder, name), text);
    symlinkSync(name, join(folder, "next"));
    renameSync(join(folder, "next"), file);
  };
  replace("first", "retention: 1d");
  const current = await loadConfig(file);
  writeFileSync(file, "retention: 2d");

  const heard: (number | string)[] = [];
  const onConfig = ({ retentionMs }: { retentionMs: number }) => void heard.push(retentionMs / DAY);
  onTestFinished(watchConfig(file, onConfig, ({ message }) => heard.push(message), { current, intervalMs: 10 }));
  await expect.poll(() => heard, PATIENCE).toEqual([2]);

  replace("second", "retension: 3d");
  await expect.poll(() => heard, PATIENCE).toEqual([2, expect.stringContaining('did you mean "retention"')]);

  replace("third", "retention: 4d");
  await expect.poll(() => heard.slice(2), PATIENCE).toEqual([4]);
});
