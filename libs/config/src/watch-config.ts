import { stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Config } from "@driftline/model";
import { loadConfig } from "./load-config.ts";

export interface WatchOptions {
  /** The configuration in use. With it, an edit made since it was loaded is not missed. */
  readonly current?: Config;
  readonly intervalMs?: number;
}

/**
 * Calls `onConfig` each time the file comes to mean something else, and `onError` once for each edit that breaks it.
 * Returns the function that stops it.
 *
 * It polls, because change notifications miss the symlink swap by which Kubernetes updates a mounted ConfigMap.
 */
export function watchConfig(
  file: string,
  onConfig: (config: Config) => void | Promise<void>,
  onError: (error: Error) => void,
  { current, intervalMs = 1_000 }: WatchOptions = {},
): () => void {
  let stopped = false;

  async function follow(): Promise<void> {
    let seen = await stampOf(file);
    let handled = current ? undefined : seen;
    let inUse = current;
    while (!stopped) {
      await sleep(intervalMs, undefined, { ref: false });
      const before = seen;
      seen = await stampOf(file);
      // Half of a file is often a valid one with fewer applications, so wait until it has stopped changing.
      if (seen !== before || seen === handled) continue;
      handled = seen;
      try {
        const config = await loadConfig(file);
        if (stopped || isDeepStrictEqual(config, inUse) || (await stampOf(file)) !== seen) continue;
        await onConfig(config);
        inUse = config;
      } catch (error) {
        if (!stopped) onError(error instanceof Error ? error : new Error(String(error)));
      }
    }
  }

  void follow();
  return () => {
    stopped = true;
  };
}

function stampOf(file: string): Promise<string> {
  return stat(file).then(
    ({ ino, size, ctimeMs }) => `${ino} ${size} ${ctimeMs}`,
    () => "unreadable",
  );
}
