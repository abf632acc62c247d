import { setFlagsFromString } from "node:v8";

// Call these once the modules are loaded: after any change of flags, Node can no longer use its cache of compiled code.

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
