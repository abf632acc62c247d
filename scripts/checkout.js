// Plain JavaScript with no dependencies, as it runs before any are installed.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/**
 * Runs a step in the checkout, and ends this process if it fails. Its output goes to stderr: stdout is the caller's.
 * @param {string} file
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function step(file, args, env = process.env) {
  const { status, error } = spawnSync(file, args, { cwd: ROOT, env, stdio: ["ignore", 2, 2] });
  if (error) console.error(`Can't run ${file}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs the dependencies, unless those of package-lock.json are there. */
export function install() {
  if (isInstalled()) return;
  console.error("Installing dependencies");
  // Inside `npm install --global` or `npm pack --dry-run`, npm hands its settings down.
  const { npm_config_prefix: _, ...inherited } = process.env;
  const local = { npm_config_global: "false", npm_config_location: "project", npm_config_dry_run: "false" };
  const verb = existsSync(join(ROOT, "node_modules/.package-lock.json")) ? ["install", "--no-save"] : ["ci"];
  const flags = [
    "--ignore-scripts",
    "--include=dev",
    "--include=optional",
    "--no-audit",
    "--no-fund",
    "--loglevel=error",
  ];
  step("npm", [...verb, ...flags], { ...inherited, ...local });
}

/** @param {string[]} flags */
export function build(...flags) {
  step(process.execPath, ["--import", "tsx", "scripts/build.ts", ...flags]);
}

function isInstalled() {
  const present = lockedPackages("node_modules/.package-lock.json");
  return Object.entries(lockedPackages("package-lock.json")).every(
    ([path, { version, optional }]) =>
      !path.includes("node_modules/") || optional || (path in present && present[path]?.version === version),
  );
}

/**
 * @param {string} file
 * @returns {Record<string, {version?: string, optional?: boolean}>}
 */
function lockedPackages(file) {
  const path = join(ROOT, file);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}
