/** Plain scalars as Kubernetes' YAML parser reads them, which is neither YAML 1.1 nor 1.2. */

const TRUE = ["y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"];
const FALSE = ["n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"];

export const BOOLEANS: ReadonlyMap<string, boolean> = new Map([
  ...TRUE.map((word) => [word, true] as const),
  ...FALSE.map((word) => [word, false] as const),
]);

export const NULLS: ReadonlySet<string> = new Set(["", "~", "null", "Null", "NULL"]);

const NUMBER_STARTS = "-+.0123456789";
const PLAIN_INTEGER = /^[1-9]\d{0,14}$/;
const INTEGER = /^([-+]?)(0x[\da-f]+|0b[01]+|0o?[0-7]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[-+]?\d+)?$/i;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const LONGEST_INTEGER = 70;

/** The number that the text spells, if any. `.inf` and `.nan`, which JSON cannot hold, give `NaN`. */
export function readNumber(text: string): number | bigint | undefined {
  if (!NUMBER_STARTS.includes(text[0] ?? " ")) return undefined;
  if (PLAIN_INTEGER.test(text)) return Number(text);
  if (NOT_FINITE.test(text)) return Number.NaN;
  const digits = text.replace(text.startsWith(".") ? /(?<=\d)_(?=\d)/g : /_/g, "");
  return readInteger(digits) ?? readFloat(digits);
}

function readInteger(text: string): number | bigint | undefined {
  const [, sign, digits] = (text.length <= LONGEST_INTEGER && INTEGER.exec(text)) || [];
  if (digits === undefined) return undefined;
  const magnitude = BigInt(digits.replace(/^0(?=\d)/, "0o"));
  const value = sign === "-" ? -magnitude : magnitude;
  if (BigInt.asIntN(64, value) !== value) return magnitude < 2n ** 64n ? asStored(Number(value)) : undefined;
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

function readFloat(text: string): number | bigint | undefined {
  return FLOAT.test(text) && Number.isFinite(Number(text)) ? asStored(Number(text)) : undefined;
}

/** JSON spells a large whole float as an integer, and that is how it comes back from a cluster. */
function asStored(value: number): number | bigint {
  const spelledAsInteger = Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < 1e21;
  return spelledAsInteger ? BigInt(String(value)) : value + 0;
}
