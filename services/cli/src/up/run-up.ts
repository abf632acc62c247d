import { isIPv6 } from "node:net";
import type { Config } from "@driftline/model";
import { createLogger, type Logger, runUntilSignal, untilAborted } from "@driftline/service";
import { reloadConfig } from "../serve/reload-config.ts";
import { tell } from "../terminal/output.ts";
import { favourMainThread } from "../tune-v8.ts";
import { openDataFolder } from "./data-folder.ts";
import { FolderGuard } from "./folder-guard.ts";
import { ReconcilerThread } from "./reconciler-thread.ts";
import { startParts } from "./start-parts.ts";
import { Teardown } from "./teardown.ts";
import { trimHeapsWhenIdle } from "./trim-heap.ts";
import { planUp, type UpOptions } from "./up-plan.ts";

const ASKED_TO_STOP = new Error("asked to stop");

/** The three services in one process, over a NATS and a Postgres of its own. Resolves once a signal has stopped it. */
export async function runUp(options: UpOptions): Promise<void> {
  const logger = createLogger("up", options.logLevel);
  const life = new AbortController();
  const living = live(options, logger, life);
  const stop = (): Promise<void> => {
    life.abort(ASKED_TO_STOP);
    return living;
  };
  await Promise.race([living, runUntilSignal({ stop }, logger)]);
}

async function live(options: UpOptions, logger: Logger, life: AbortController): Promise<void> {
  const teardown = new Teardown();
  const abort = (cause: unknown): void => life.abort(cause);
  try {
    favourMainThread();
    // The collector waits for the streams that the reconciler makes, so that begins to load before all else.
    const reconciler = new ReconcilerThread(abort);
    teardown.add("reconciler", () => reconciler.stop());
    const plan = await planUp(options);
    const folder = await openDataFolder(plan.dataDir, options.demo);
    teardown.add("folder", folder.release);
    const guard = new FolderGuard(folder.path, logger, abort);
    teardown.add("upkeep", () => guard.stop());
    const { collector, query } = await startParts({
      plan,
      folder,
      guard,
      reconciler,
      teardown,
      logger,
      afresh: options.demo,
      signal: life.signal,
      abort,
      onProgress: (message) => tell([message]),
    });
    const apply = (config: Config): Promise<void> => {
      query.reconfigure(config);
      return collector.reconfigure(config);
    };
    const stopReloading = reloadConfig(options.config, plan.config, logger, apply, query.noteRejectedConfig);
    teardown.add("upkeep", stopReloading);
    const trimming = new AbortController();
    teardown.add("upkeep", () => trimming.abort());
    void trimHeapsWhenIdle(() => collector.ready(), reconciler, trimming.signal);
    announce(options, query.port, folder.statePath);
    await Promise.race([untilAborted(life.signal), query.done]);
    life.signal.throwIfAborted();
  } catch (error) {
    if (life.signal.reason !== ASKED_TO_STOP) throw error;
  } finally {
    await teardown.run(logger);
  }
}

function announce({ host, demo }: UpOptions, port: number, statePath: string): void {
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  tell(
    [demo ? `Driftline's demo is at ${url}` : `Driftline is at ${url}`],
    [demo ? "It replays a recording of two clusters, and reads none of yours." : `Its data is in ${statePath}`],
    ["Ctrl-C stops it."],
  );
}
