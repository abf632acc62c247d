import type { Reporter, TestModule, Vitest } from "vitest/node";

/** A skipped test means that a program was missing. That is said loudly, and in CI it is a failure. */
export class SkipReporter implements Reporter {
  #filtered = false;

  onInit(vitest: Vitest): void {
    this.#filtered = vitest.config.testNamePattern !== undefined;
  }

  onTestRunEnd(modules: readonly TestModule[]): void {
    if (this.#filtered) return;
    const lines = modules
      // A failed hook skips its tests too, and is reported as the failure that it is.
      .filter((module) => module.ok())
      .map((module) => ({ module, skipped: [...module.children.allTests("skipped")].length }))
      .filter(({ skipped }) => skipped > 0)
      .map(({ module, skipped }) => `  ${String(skipped).padStart(4)} in ${module.relativeModuleId}`);
    if (lines.length === 0) return;
    const inCi = process.env.CI === "true";
    const rule = "!".repeat(80);
    const verdict = inCi ? "With CI=true, that is a failure." : "This run does not show that they pass.";
    console.error([rule, "SKIPPED TESTS, for want of a program:", ...lines, verdict, rule].join("\n"));
    if (inCi) process.exitCode = 1;
  }
}
