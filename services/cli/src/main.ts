import { basename } from "node:path";
import { messageOf } from "@driftline/model";
import { CommanderError } from "commander";
import { createProgram } from "./program.ts";
import { toned } from "./terminal/line.ts";
import { OutputClosed, tell } from "./terminal/output.ts";

const EXIT_ERROR = 2;

async function run(): Promise<void> {
  const asPlugin = basename(process.argv[1] ?? "").startsWith("kubectl-drift");
  try {
    await createProgram(asPlugin ? "kubectl drift" : "driftline").parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_ERROR;
    else if (!(error instanceof OutputClosed)) fail(error);
  }
}

function fail(error: unknown): void {
  const text = process.env.DRIFTLINE_LOG_LEVEL === "debug" && error instanceof Error ? error.stack : undefined;
  const [first = "", ...rest] = (text ?? messageOf(error)).split("\n");
  tell([toned("red", "error: "), first], ...rest.map((line) => ["       ", line]));
  process.exitCode = EXIT_ERROR;
}

function flushed(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write("", resolve));
}

// `print` hears of a closed pipe from its callback; with no listener, the same error would also end the process.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
// Node's own exit code for a crash is 1, which here means drift.
process.on("uncaughtException", (error) => {
  tell(...(error.stack ?? messageOf(error)).split("\n").map((line) => [line]));
  process.exit(EXIT_ERROR);
});
// Work that can never finish leaves the event loop empty, which must not pass for success.
process.once("beforeExit", () => fail("it stopped before its work was done"));

void run().then(async () => {
  await Promise.all([flushed(process.stdout), flushed(process.stderr)]);
  process.exit();
});
