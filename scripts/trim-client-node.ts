import { join } from "node:path";
import type { Plugin } from "esbuild";

/**
 * Driftline uses client-node for a kubeconfig's credentials alone. This leaves out the rest, whose loading would be
 * a noticeable part of each start.
 */
export const trimClientNode: Plugin = {
  name: "trim-client-node",
  setup(build) {
    // The generated API classes only declare things, but the package does not say so.
    build.onResolve({ filter: /^\.\.?\// }, ({ path, resolveDir }) => {
      const file = join(resolveDir, path);
      return /client-node[\\/]dist[\\/]gen[\\/]/.test(file) ? { path: file, sideEffects: false } : undefined;
    });
    // node-fetch brings its own URL class, with all of Unicode's tables for host names.
    build.onResolve({ filter: /^whatwg-url$/ }, () => ({ path: "node:url", external: true }));
  },
};
