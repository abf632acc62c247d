import { setFlagsFromString } from "node:v8";

// Call these once the modules are loaded: after any change of flags, Node can no longer use its cache of compiled code.

/**
 * Node 20 has no middle tier of compiler, and starts its costly one early. In a first pass, compiling then takes more
 * CPU than it saves. This has code run for fifteen times as long before it counts as hot.
 */
export function optimiseOnlyHotCode(): void {
  if (process.versions.v8.startsWith("11.")) setFlagsFromString("--interrupt-budget=1000000");
}

/** Left alone, V8 lets a heap grow to four times what is in use before it collects. */
export function growHeapInSmallSteps(): void {
  setFlagsFromString("--heap-growing-percent=30");
}
