const SECOND = 1_000_000_000n;

/** Go's units, and the two more that a CRD's `duration` format takes. */
const NANOSECONDS = new Map<string, bigint>([
  ["ns", 1n],
  ["us", 1000n],
  ["µs", 1000n],
  ["μs", 1000n],
  ["ms", 1_000_000n],
  ["s", SECOND],
  ["m", 60n * SECOND],
  ["h", 3600n * SECOND],
  ["d", 86_400n * SECOND],
  ["w", 604_800n * SECOND],
]);
const TERM = /(\d*)(?:\.(\d*))?([^\d.]+)/gy;
const LONGEST = 128;

/** In nanoseconds; `undefined` if the text is no duration. */
export function parseDuration(text: string): bigint | undefined {
  if (text.length > LONGEST) return undefined;
  const unsigned = text.replace(/^[+-]/, "");
  if (unsigned === "0") return 0n;
  let [total, consumed] = [0n, 0];
  for (const [term, whole = "", fraction = "", unit = ""] of unsigned.matchAll(TERM)) {
    const scale = NANOSECONDS.get(unit);
    if (scale === undefined || whole + fraction === "") return undefined;
    total += (BigInt(whole + fraction) * scale) / 10n ** BigInt(fraction.length);
    consumed += term.length;
  }
  if (consumed === 0 || consumed < unsigned.length) return undefined;
  return text.startsWith("-") ? -total : total;
}
