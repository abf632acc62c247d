const UNIT_MS: Readonly<Record<string, number>> = {
  ms: 1,
  s: 1_000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
};

export const DURATION_PATTERN = /^(\d{1,6}(\.\d{1,6})?(ms|s|m|h|d|w))+$/;

/** Milliseconds in `90d`, `1h30m` or `1.5h`; `undefined` for any other text. */
export function parseDuration(text: string): number | undefined {
  if (!DURATION_PATTERN.test(text)) return undefined;
  let total = 0;
  for (const [, amount, unit = ""] of text.matchAll(/([\d.]+)([a-z]+)/g))
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
  return Math.round(total);
}

const DATE_AND_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:\d\d)?)?$/i;
const EDGES_OF_A_DAY = { start: "00:00", end: "23:59:59.999" };

/** A date or a time in RFC 3339. A date stands for that edge of its day, and a time with no zone is in UTC, as in YAML. */
export function parseInstant(text: string, edge: keyof typeof EDGES_OF_A_DAY): string | undefined {
  const [, date, time = EDGES_OF_A_DAY[edge], zone = "Z"] = DATE_AND_TIME.exec(text) ?? [];
  const instant = new Date(`${date}T${time}${zone}`);
  if (date === undefined || Number.isNaN(instant.getTime())) return undefined;
  // `Date` reads February 30 as a day in March.
  return new Date(date).toISOString().startsWith(date) ? instant.toISOString() : undefined;
}
