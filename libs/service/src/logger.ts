import pino, { type Logger } from "pino";

export type { Logger };

const STDERR = 2;

/** JSON lines on stderr, written at once so that a crash loses none. */
export function createLogger(name: string, level = "info"): Logger {
  return pino(
    { name, level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    pino.destination({ fd: STDERR, sync: true }),
  );
}

export function silentLogger(): Logger {
  return pino({ enabled: false });
}

/** An error's message, followed by those of its causes. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const message = error.message || ("code" in error ? String(error.code) : error.name);
  if (error.cause === undefined) return message;
  const cause = describeError(error.cause);
  return message.includes(cause) ? message : `${message}: ${cause}`;
}
