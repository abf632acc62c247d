import { isJsonArray, isJsonObject, type Json, redactedPart, toPointer } from "@driftline/model";

/** A line of YAML, and the JSON pointer of the value that it shows. */
export interface YamlLine {
  readonly text: string;
  readonly pointer: string;
}

const LEADING_KEYS = ["apiVersion", "kind", "metadata", "name", "namespace"];
const PLAIN = /^(?:[\p{L}\p{N}_/]|--?\p{L})(?:[\p{L}\p{N}_./@=+,()*-]|[: ](?=[\p{L}\p{N}_./]))*$/u;
const NOT_A_STRING =
  /^(?:y|n|yes|no|on|off|true|false|null|0[xob][\da-f_]+|[\d_]+(?::\d+)*(?:\.[\d_]*)?(?:e[+-]?\d+)?)$/i;
/** Characters that cannot be seen, or that reorder what follows them. A difference in these must still show. */
const INVISIBLE = /(?![\n\t ])[\p{C}\p{Z}]/gu;

/** YAML for reading. Unlike a library's output, each line says where it came from, so that notes can be pinned to it. */
export function yamlLines(value: Json | undefined): YamlLine[] {
  const lines: YamlLine[] = [];
  if (value !== undefined) write(lines, value, "", "", "");
  return lines;
}

/** `lead` is what stands before the value on its first line; `margin` indents its further lines. */
function write(lines: YamlLine[], value: Json, pointer: string, lead: string, margin: string): void {
  const children = childrenOf(value);
  if (children.length === 0) {
    writeScalar(lines, value, pointer, lead, margin);
    return;
  }
  const underKey = lead.endsWith(": ");
  if (underKey) lines.push({ text: lead.trimEnd(), pointer });
  children.forEach(([step, child], at) => {
    const start = at === 0 && !underKey ? lead : margin;
    const label = typeof step === "number" ? "- " : `${quoted(step)}: `;
    write(lines, child, pointer + toPointer([step]), start + label, `${margin}  `);
  });
}

function childrenOf(value: Json): (readonly [string | number, Json])[] {
  if (isJsonArray(value)) return value.map((item, at) => [at, item]);
  if (!isJsonObject(value)) return [];
  return Object.entries(value)
    .flatMap(([key, item]) => (item === undefined ? [] : [[key, item] as const]))
    .sort(([left], [right]) => rank(left) - rank(right) || (left < right ? -1 : 1));
}

function rank(key: string): number {
  const at = LEADING_KEYS.indexOf(key);
  return at < 0 ? LEADING_KEYS.length : at;
}

function writeScalar(lines: YamlLine[], value: Json, pointer: string, lead: string, margin: string): void {
  if (typeof value !== "string" || !value.trimEnd().includes("\n") || value.search(INVISIBLE) >= 0) {
    lines.push({ text: lead + inlineYaml(value), pointer });
    return;
  }
  const indentation = /^\s/.test(value) ? "2" : "";
  const ending = value.endsWith("\n\n") ? "+" : value.endsWith("\n") ? "" : "-";
  lines.push({ text: `${lead}|${indentation}${ending}`, pointer });
  for (const line of value.replace(/\n$/, "").split("\n")) lines.push({ text: (margin || "  ") + line, pointer });
}

/** The value on one line, in YAML's flow style. */
export function inlineYaml(value: Json): string {
  const redacted = redactedPart(value);
  if (redacted !== undefined) return `(masked ${redacted.slice(-8)})`;
  if (typeof value === "string") return quoted(value);
  if (isJsonArray(value)) return `[${value.map(inlineYaml).join(", ")}]`;
  if (!isJsonObject(value)) return String(value);
  const fields = childrenOf(value).map(([key, item]) => `${quoted(String(key))}: ${inlineYaml(item)}`);
  return `{${fields.join(", ")}}`;
}

const LONGEST_PLAIN = 4096;

function quoted(text: string): string {
  if (text.length <= LONGEST_PLAIN && PLAIN.test(text) && !NOT_A_STRING.test(text)) return text;
  return JSON.stringify(text).replace(INVISIBLE, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16);
    return code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`;
  });
}
