export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A length of time in at most two units: `45s`, `12m`, `3h 5m`, `2d 4h`. */
export function formatDuration(ms: number): string {
  if (ms < MINUTE) return `${Math.max(Math.floor(ms / SECOND), 0)}s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)}m`;
  return ms < DAY ? inTwoUnits(ms, [HOUR, "h"], [MINUTE, "m"]) : inTwoUnits(ms, [DAY, "d"], [HOUR, "h"]);
}

type Unit = readonly [ms: number, symbol: string];

function inTwoUnits(ms: number, [large, largeSymbol]: Unit, [small, smallSymbol]: Unit): string {
  const whole = Math.floor(ms / large);
  const rest = Math.floor((ms % large) / small);
  return rest > 0 && whole < 10 ? `${whole}${largeSymbol} ${rest}${smallSymbol}` : `${whole}${largeSymbol}`;
}

export function formatAge(ms: number): string {
  return ms < MINUTE ? "just now" : `${formatDuration(ms)} ago`;
}

const CLOCK = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit", second: "2-digit" });
const SHORT_DAY = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short" });
const LONG_DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "full" });
const ZONE = new Intl.DateTimeFormat("en-GB", { timeZoneName: "short" });

export function formatClock(at: number): string {
  return CLOCK.format(at);
}

export function formatShortDay(at: number): string {
  return SHORT_DAY.format(at);
}

export function formatDay(at: number): string {
  return LONG_DAY.format(at);
}

export function zoneAt(at: number): string {
  return ZONE.formatToParts(at).find((part) => part.type === "timeZoneName")?.value ?? "";
}

/** A moment in the reader's time zone, which it names. */
export function formatMoment(at: number): string {
  return `${formatShortDay(at)} ${new Date(at).getFullYear()}, ${formatClock(at)} ${zoneAt(at)}`;
}

/** The value of a `datetime-local` input, which has no zone. */
export function toLocalInput(time: string): string {
  const at = new Date(time);
  if (Number.isNaN(at.getTime())) return "";
  return new Date(at.getTime() - at.getTimezoneOffset() * MINUTE).toISOString().slice(0, 19);
}

/** The RFC 3339 time that a `datetime-local` input or a URL parameter holds, if it holds one. */
export function parseTime(value: string | null): string | undefined {
  const at = new Date(value ?? "");
  return Number.isNaN(at.getTime()) ? undefined : at.toISOString();
}
