export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A length of time in at most two units: `45s`, `1m 54s`, `12m`, `3h 5m`, `2d 4h`. */
export function formatDuration(ms: number): string {
  if (ms < MINUTE) return `${Math.max(Math.floor(ms / SECOND), 0)}s`;
  if (ms < HOUR) return inTwoUnits(ms, [MINUTE, "m"], [SECOND, "s"]);
  return ms < DAY ? inTwoUnits(ms, [HOUR, "h"], [MINUTE, "m"]) : inTwoUnits(ms, [DAY, "d"], [HOUR, "h"]);
}

export function formatBetween(start: string, end: string): string {
  return formatDuration(Date.parse(end) - Date.parse(start));
}

type Unit = readonly [ms: number, symbol: string];

function inTwoUnits(ms: number, [large, largeSymbol]: Unit, [small, smallSymbol]: Unit): string {
  const whole = Math.floor(ms / large);
  const rest = Math.floor((ms % large) / small);
  return rest > 0 && whole < 10 ? `${whole}${largeSymbol} ${rest}${smallSymbol}` : `${whole}${largeSymbol}`;
}

export function formatAge(ms: number): string {
  return ms < MINUTE ? "just now" : `${formatDuration(ms - (ms % MINUTE))} ago`;
}

/** The `ms` before a time, or before now, as the API's parameters. */
export function periodUpTo(until: string | undefined, ms: number): { since: string; until: string | undefined } {
  return { since: new Date((until ? Date.parse(until) : Date.now()) - ms).toISOString(), until };
}

const formatWith = (options: Intl.DateTimeFormatOptions) => new Intl.DateTimeFormat("en-GB", options).format;
const formatClock = formatWith({ hour: "2-digit", minute: "2-digit", second: "2-digit" });
const formatShortDay = formatWith({ day: "numeric", month: "short" });
export const formatDay = formatWith({ dateStyle: "full" });

/** `1 Mar, 03:00`, for an axis. */
export function formatTick(at: number): string {
  return `${formatShortDay(at)}, ${formatClock(at).slice(0, 5)}`;
}

const ZONE = new Intl.DateTimeFormat("en-GB", { timeZoneName: "short" });

export function zoneAt(at: number): string {
  return ZONE.formatToParts(at).find((part) => part.type === "timeZoneName")?.value ?? "";
}

/** A moment in the reader's time zone, which it names. */
export function formatMoment(at: number): string {
  return `${formatShortDay(at)} ${new Date(at).getFullYear()}, ${formatClock(at)} ${zoneAt(at)}`;
}

/** The clock alone on the same day as `beside`, and otherwise the day too. */
export function formatBeside(at: number, beside: number): string {
  return formatDay(at) === formatDay(beside) ? formatClock(at) : `${formatShortDay(at)}, ${formatClock(at)}`;
}

/** The values of a `date` and a `time` input, which have no zone. */
export function toLocalInputs(time: string): { readonly date: string; readonly clock: string } {
  const at = new Date(time);
  const local = new Date(at.getTime() - at.getTimezoneOffset() * MINUTE).toISOString();
  return { date: local.slice(0, 10), clock: local.slice(11, 19) };
}

/** A day, a minute and a second each last a while. This says which end of it is meant. */
export type Edge = "start" | "end";

/** In a URL, an offset's unescaped `+` has become a space. */
const DATE_AND_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[-+ ]\d\d:\d\d)?)?$/;
const EDGES = { start: "00:00:00.000", end: "23:59:59.999" };

/** The RFC 3339 time that an input or a URL parameter holds, if it holds one. With no zone, it is the reader's. */
export function parseTime(value: string | null, edge: Edge): string | undefined {
  const [, date, clock = "", zone = ""] = DATE_AND_TIME.exec(value?.toUpperCase() ?? "") ?? [];
  if (date === undefined) return undefined;
  const at = new Date(`${date}T${clock}${EDGES[edge].slice(clock.length)}${zone.replace(" ", "+")}`);
  return Number.isNaN(at.getTime()) ? undefined : at.toISOString();
}
