// npm runs this before it packs the checkout, installs it from Git, or links it, and after a plain `npm install`.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { build, install, ROOT } from "./checkout.js";

const { env } = process;
const fromGit = env._PACOTE_NO_PREPARE_ !== undefined;
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";
const packing = ["pack", "publish", "link"].includes(env.npm_command ?? "");
const installingOwnDependencies = !fromGit && !isGlobal && !packing && isCheckout(env.npm_config_local_prefix);

if (!installingOwnDependencies) {
  install();
  build("--clean");
  if (fromGit && env.npm_config_global_prefix)
    undoLinkToClone(join(env.npm_config_global_prefix, "lib/node_modules/driftline"));
}

/**
 * To prepare a Git package, npm runs `npm install` in a temporary clone. That inherits `--global`, and so links
 * the clone where the package is about to be unpacked. Left alone, the link would dangle once the clone is gone.
 * @param {string} target
 */
function undoLinkToClone(target) {
  if (!lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink() || !isCheckout(target)) return;
  unlinkSync(target);
  mkdirSync(target);
}

/** @param {string | undefined} path */
function isCheckout(path) {
  try {
    return path !== undefined && realpathSync(path) === realpathSync(ROOT);
  } catch {
    return false;
  }
}
