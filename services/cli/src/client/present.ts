import type { Page } from "@driftline/api";
import { messageOf } from "@driftline/model";
import { isDataFormat, printData } from "../terminal/data.ts";
import { dim, type Line } from "../terminal/line.ts";
import { OutputClosed, printLines, printVerbatim, tell } from "../terminal/output.ts";
import type { ApiClient, Query } from "./api-client.ts";

/** Prints the data itself for a script, or its lines for a person. */
export function present(data: unknown, output: string | undefined, lines: () => readonly Line[]): Promise<void> {
  return isDataFormat(output) ? printData(data, output) : printLines(lines());
}

/** As kubectl does, it says on stderr that a table is empty or cut short. */
export async function presentList<Item>(
  page: Page<Item>,
  output: string | undefined,
  none: string,
  lines: (items: readonly Item[]) => readonly Line[],
): Promise<void> {
  if (isDataFormat(output)) return printData({ items: page.items }, output);
  if (page.items.length === 0) return tell([none]);
  await printLines(lines(page.items));
  if (page.next !== null) tell([dim(`These are the newest ${page.items.length}; --limit shows more.`)]);
}

/** Prints an export as it arrives. */
export async function download(api: ApiClient, path: string, query: Query): Promise<void> {
  const response = await api.open(path, query);
  try {
    for await (const chunk of response) await printVerbatim(chunk);
  } catch (error) {
    throw error instanceof OutputClosed ? error : new Error(`the export is incomplete: ${messageOf(error)}`);
  }
}
