import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A new private folder. Each test run has a TMPDIR of its own, which is removed when the run ends. */
export function tempDir(prefix = "test"): string {
  return realpathSync(mkdtempSync(join(tmpdir(), `${prefix}-`)));
}

export function removeDir(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
