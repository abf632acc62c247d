import { availableParallelism } from "node:os";
import { configDefaults, defineConfig, type UserWorkspaceConfig } from "vitest/config";
import { SkipReporter } from "./scripts/skip-reporter.ts";

const SLOW_TIERS = ["integration", "cluster", "e2e"];

function tier(name: string, suffix: string, exclude: readonly string[] = []): UserWorkspaceConfig {
  return {
    test: {
      name,
      include: [`**/*${suffix}.{ts,tsx}`],
      exclude: [...configDefaults.exclude, "**/dist/**", ...exclude],
      testTimeout: 60_000,
      hookTimeout: 180_000,
    },
  };
}

export default defineConfig({
  test: {
    globalSetup: "libs/testkit/src/global-setup.ts",
    reporters: ["default", new SkipReporter()],
    // The default leaves one core idle, and most tests wait for servers.
    maxWorkers: Math.max(2, Math.min(4, availableParallelism())),
    projects: [
      tier(
        "unit",
        ".test",
        SLOW_TIERS.map((name) => `**/*.${name}.test.*`),
      ),
      ...SLOW_TIERS.map((name) => tier(name, `.${name}.test`)),
    ],
  },
});
