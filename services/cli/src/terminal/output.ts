import { escapeCharacter, UNPRINTABLE } from "@driftline/model";
import { type Line, renderLines, toned } from "./line.ts";

/** Thrown by `print` when the reader has gone, as `head` does once it has enough. */
export class OutputClosed extends Error {}

/** Resolves once the system has the text, so that the process may then exit without cutting it short. */
export function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(text, (error) => {
      if (!error) resolve();
      else reject("code" in error && error.code === "EPIPE" ? new OutputClosed() : error);
    });
  });
}

/** For formats with no safe spelling of every character: a file gets the text as it is, and a terminal escapes. */
export function printVerbatim(text: string): Promise<void> {
  const defuse = (found: string): string => (found === "\n" ? found : found === "\r" ? "" : escapeCharacter(found));
  return print(process.stdout.isTTY ? text.replace(UNPRINTABLE, defuse) : text);
}

export function printLines(lines: readonly Line[]): Promise<void> {
  return print(renderLines(lines, wantsColour(process.stdout)));
}

/** For people, on stderr, so that stdout holds only the result. */
export function tell(...lines: readonly Line[]): void {
  process.stderr.write(renderLines(lines, wantsColour(process.stderr)));
}

export function warn(text: string): void {
  tell([toned("yellow", "warning: "), text]);
}

export function wantsColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  if (FORCE_COLOR) return FORCE_COLOR !== "0" && FORCE_COLOR !== "false";
  return stream.isTTY === true && TERM !== "dumb";
}

const WIDEST_PROSE = 120;

/** Piped text is not wrapped, so that `grep` finds whole sentences. */
export function proseWidth(): number {
  return process.stdout.isTTY && process.stdout.columns > 0
    ? Math.min(process.stdout.columns, WIDEST_PROSE)
    : Number.POSITIVE_INFINITY;
}
