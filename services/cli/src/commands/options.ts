import { parseDuration, parseInstant } from "@driftline/config/time";
import { type Command, InvalidArgumentError, Option } from "commander";

export const DEFAULT_PORT = 8080;

/** An option that does not go with those others. */
export function flag(flags: string, description: string, conflicts: string[]): Option {
  return new Option(flags, description).conflicts(conflicts);
}

export function outputOption(formats: readonly string[]): Option {
  return new Option("-o, --output <format>", "output format").choices(formats);
}

export function configOption(): Option {
  return new Option("--config <file>", "configuration (default: ./driftline.yaml, if it is there)").env(
    "DRIFTLINE_CONFIG",
  );
}

export function serverOption(): Option {
  return new Option("-s, --server <url>", "a running Driftline; DRIFTLINE_TOKEN holds its token")
    .env("DRIFTLINE_SERVER")
    .default(`http://127.0.0.1:${DEFAULT_PORT}`);
}

export function withKubeOptions(command: Command): Command {
  return command
    .addOption(configOption())
    .option("--kubeconfig <file>", "kubeconfig, for clusters that name none (default: KUBECONFIG, or ~/.kube/config)")
    .option("--context <name>", "the kubeconfig's context to use");
}

/** An action that imports its code only when it runs. The function gets the arguments, and then the flags. */
export function lazy<Name extends string>(
  load: () => Promise<Record<Name, (...args: never[]) => Promise<void>>>,
  name: Name,
) {
  return async (...args: unknown[]): Promise<void> => (await load())[name](...(args as never[]));
}

/** A help section of commands, each under a comment that says what it does. */
export function withExamples(command: Command, examples: Readonly<Record<string, string>>): Command {
  return command.addHelpText("after", () => {
    let root = command;
    while (root.parent) root = root.parent;
    const rows = Object.entries(examples).map(([what, line]) => `  # ${what}\n  ${line.replace("$0", root.name())}`);
    return `\nExamples:\n${rows.join("\n\n")}`;
  });
}

export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function namespaceName(value: string): string {
  if (/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/.test(value)) return value;
  throw new InvalidArgumentError("A namespace's name has up to 63 of a-z, 0-9 and -.");
}

export function wholeNumber(least: number, most: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** An RFC 3339 time from `2h` (that long ago), a date or a time. With no zone it is UTC, as all printed times are. */
export function parseMoment(value: string, now: number): string {
  const ago = parseDuration(value);
  if (ago !== undefined) return new Date(Math.max(now - ago, 0)).toISOString();
  const instant = parseInstant(value, "start");
  if (instant !== undefined) return instant;
  throw new InvalidArgumentError(
    "Give a length of time (90m, 2h, 7d), a date (2026-03-01) or a time (2026-03-01T03:00Z).",
  );
}

export function moment(value: string): string {
  return parseMoment(value, Date.now());
}

/** A time to come: how long from now, a time, or a date, which is kept as it is since a rule lasts to that day's end. */
export function deadline(value: string): string {
  const ahead = parseDuration(value);
  if (ahead !== undefined) return new Date(Date.now() + ahead).toISOString();
  const time = moment(value);
  return time.startsWith(`${value}T`) ? value : time;
}

/** Tables print whole seconds, and a time copied from a row must show that row's effect: so a second lasts to its end. */
export function inclusiveMoment(value: string): string {
  return moment(value.replace(/([T ]\d\d:\d\d:\d\d)(?![.\d])/i, "$1.999"));
}

/** In milliseconds. */
export function duration(value: string): number {
  const ms = parseDuration(value);
  if (ms && !Number.isNaN(new Date(Date.now() + ms).getTime())) return ms;
  throw new InvalidArgumentError("Give a number with a unit, such as 90m, 4h or 7d.");
}

/** A date lasts to its end, as in "until Friday". */
export function laterMoment(value: string): string {
  const instant = parseInstant(value, "end");
  if (instant !== undefined) return instant;
  throw new InvalidArgumentError("Give a date (2026-03-06) or a time (2026-03-06T18:00Z).");
}
