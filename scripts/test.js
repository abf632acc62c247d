// `npm test`: installs, builds, fetches the programs that the tests need, and runs them. Arguments go to Vitest.
import { spawnSync } from "node:child_process";
import { build, install, ROOT, step } from "./checkout.js";

install();
build();
step(process.execPath, ["--import", "tsx", "scripts/fetch-test-tools.ts"]);

const vitest = ["node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, vitest, { cwd: ROOT, stdio: "inherit" }).status ?? 1;
