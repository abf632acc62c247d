/** `1 cluster`, `1,200 clusters`. */
export function counted(count: number, noun: string): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}

const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1_000],
] as const;

/** A length of time in at most two units, as kubectl gives ages: `45s`, `3h5m`, `12d`. */
export function formatDuration(ms: number): string {
  const at = UNITS.findIndex(([, size]) => ms >= size);
  const [large, small] = [UNITS[at], UNITS[at + 1]];
  if (!large) return "0s";
  const whole = Math.floor(ms / large[1]);
  const rest = small && whole < 10 ? Math.floor((ms % large[1]) / small[1]) : 0;
  return `${whole}${large[0]}${rest > 0 ? `${rest}${small?.[0]}` : ""}`;
}

export function formatAge(time: string, now: number): string {
  return formatDuration(now - Date.parse(time));
}

/** To the second, in UTC, in a form that `--at` takes back. */
export function formatTime(time: string): string {
  return time.replace(/\.\d+Z$/, "Z");
}

export function formatMoment(time: string, now: number): string {
  return `${formatTime(time)} (${formatAge(time, now)} ago)`;
}

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

/** A commit or digest as Git abbreviates it; any other revision whole. */
export function shortRevision(revision: string): string {
  return revision.replace(/\b([0-9a-f]{8})[0-9a-f]{8,}\b/g, "$1");
}

const MOST_NAMED = 8;

/** `a, b, c and 4 more` */
export function someOf(names: readonly string[]): string {
  const rest = names.length - MOST_NAMED;
  return `${names.slice(0, MOST_NAMED).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
}
