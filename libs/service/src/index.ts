export { type RunningService, runUntilSignal } from "./lifecycle.ts";
export { createLogger, type Logger, silentLogger } from "./logger.ts";
export {
  counter,
  createRegistry,
  createThreadRegistry,
  gauge,
  histogram,
  type MetricsSample,
  type Registry,
} from "./metrics.ts";
export { proxyFromEnvironment } from "./proxy.ts";
export { badParameter, notFound, Refusal } from "./refusal.ts";
export { Backoff, type BackoffOptions, type RetryOptions, retry, sleep, untilAborted } from "./retry.ts";
export { steadyNow } from "./steady-clock.ts";
export { Traffic } from "./traffic.ts";
export { Wakeup } from "./wakeup.ts";
