import { toYaml } from "@driftline/manifest";
import { stringifyJson } from "@driftline/model";
import { escapeCharacter, UNPRINTABLE } from "./line.ts";
import { printVerbatim } from "./output.ts";

export type DataFormat = "json" | "yaml";

export function isDataFormat(format: string | undefined): format is DataFormat {
  return format === "json" || format === "yaml";
}

/** JSON leaves some control characters as they are. Their escapes mean the same, and do nothing to a terminal. */
export function formatJson(value: unknown, indent = 0): string {
  const escaped = stringifyJson(value, indent).replace(UNPRINTABLE, (found) =>
    found === "\n" ? found : escapeCharacter(found),
  );
  return `${escaped}\n`;
}

export function formatData(value: unknown, format: DataFormat): string {
  return format === "json" ? formatJson(value, 2) : toYaml(value);
}

export function printData(value: unknown, format: DataFormat): Promise<void> {
  return printVerbatim(formatData(value, format));
}
