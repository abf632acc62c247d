const QUANTITY = /^([+-]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d{1,3}))?$/;
const LONGEST = 128;
const POWERS_OF_TEN: { readonly [suffix: string]: number } = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};

/** The exact amount in units of 10^-`decimals`, rounded away from zero as the server does; `undefined` if it is none. */
export function parseQuantity(text: string, decimals: number): bigint | undefined {
  const match = text.length <= LONGEST ? QUANTITY.exec(text.trim()) : null;
  if (match === null) return undefined;
  const [, sign, whole = "", fraction = "", binary, decimal = "", exponent = "0"] = match;
  if (whole + fraction === "") return undefined;
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binary ? "KMGTPE".indexOf(binary) + 1 : 0);
  const shift = decimals + (POWERS_OF_TEN[decimal] ?? Number(exponent)) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(shift));
  const amount = shift >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return sign === "-" ? -amount : amount;
}
