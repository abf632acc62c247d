import { readdirSync } from "node:fs";
import { getPriority, setPriority } from "node:os";
import { setFlagsFromString } from "node:v8";

const HELPER_NICENESS = 10;

// Set flags once most modules are loaded: after any change, Node can no longer use its cache of compiled code.

/** For a process that does little after its first pass, inlining all but the least takes more CPU to compile than it ever saves. */
export function compileSparingly(): void {
  setFlagsFromString("--max-inlined-bytecode-size=40");
  // The baseline compiler is so quick that it pays to skip the interpreter.
  setFlagsFromString("--always-sparkplug");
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
