import { readdirSync } from "node:fs";
import { getPriority, setPriority } from "node:os";
import { setFlagsFromString } from "node:v8";

const HELPER_NICENESS = 10;
/** About four times V8's own figure. */
const BYTECODE_BEFORE_OPTIMIZING = 250_000;

// Set flags once most modules are loaded: after any change, Node can no longer use its cache of compiled code.

/** For a process that does little after its first pass, and so never earns back much compiling. */
export function tuneForFirstPass(): void {
  // Not the limit for one function: V8 aborts if that changes while it compiles.
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=80");
  // The baseline compiler is so quick that it pays to skip the interpreter.
  setFlagsFromString("--always-sparkplug");
  // Later versions lack this flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString(`--interrupt-budget=${BYTECODE_BEFORE_OPTIMIZING}`);
  // A collection would wait for the helpers that `favourMainThread` has made give way.
  if (process.platform === "linux") setFlagsFromString("--no-parallel-scavenge");
}

/** For a service that loads a fleet, and then handles changes whose data is soon dropped. */
export function tuneForFleet(heapGrowthPercent: number): void {
  limitHeapGrowth(heapGrowthPercent);
  // V8 would learn from the load that what this code makes is kept, and put it where only a full collection frees it.
  setFlagsFromString("--no-allocation-site-pretenuring");
  // Waking helpers for each small collection costs more CPU than they save, where the cores are busy.
  setFlagsFromString("--no-parallel-scavenge");
}

/** Left alone, V8 lets a heap grow to four times what is in use before it collects. */
export function limitHeapGrowth(percent: number): void {
  setFlagsFromString(`--heap-growing-percent=${percent}`);
}

/**
 * A first pass is as slow as the main thread, which on a machine of few cores waits its turn behind V8's compiler.
 * On Linux each thread has a priority of its own, so the helpers can give way.
 */
export function favourMainThread(): void {
  if (process.platform !== "linux") return;
  try {
    const helpers = readdirSync("/proc/self/task")
      .map(Number)
      .filter((thread) => thread !== process.pid);
    for (const thread of helpers) setPriority(thread, Math.max(getPriority(), HELPER_NICENESS));
  } catch {
    // A sandbox may forbid it, which costs only speed.
  }
}
