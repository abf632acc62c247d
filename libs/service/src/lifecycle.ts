import type { Logger } from "./logger.ts";

export interface RunningService {
  /** Finishes or hands over the work in hand, and lets go of every connection and timer. */
  stop(): Promise<void>;
  /** Whether it has reached all that it depends on. */
  ready(): boolean;
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Less than the 30 s that Kubernetes allows by default. */
const STOP_TIMEOUT_MS = 20_000;

/** Resolves once a signal has come and the service has stopped. A stop that hangs ends the process. */
export async function runUntilSignal(service: Pick<RunningService, "stop">, logger: Logger): Promise<void> {
  let onSignal: (signal: NodeJS.Signals) => void = () => {};
  const signal = await new Promise<NodeJS.Signals>((resolve) => {
    onSignal = resolve;
    for (const name of STOP_SIGNALS) process.on(name, onSignal);
  });
  logger.info({ signal }, "stopping");
  const deadline = setTimeout(() => {
    logger.error(`did not stop within ${STOP_TIMEOUT_MS / 1000} s`);
    process.exit(1);
  }, STOP_TIMEOUT_MS);
  try {
    await service.stop();
  } finally {
    clearTimeout(deadline);
    // Only now: npm and a terminal each pass on one Ctrl-C, and the second must not cut the stop short.
    for (const name of STOP_SIGNALS) process.off(name, onSignal);
  }
}
