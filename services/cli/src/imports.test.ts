import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, it } from "vitest";

/** The packages that a module loads before it runs. */
async function packagesLoadedBy(module: string) {
  const entry = fileURLToPath(new URL(module, import.meta.url));
  const { metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
    metafile: true,
    plugins: [
      {
        name: "skip-lazy-imports",
        setup: ({ onResolve }) =>
          onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined)),
      },
    ],
  });
  return new Set(
    Object.keys(metafile.inputs).flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []),
  );
}

it("starts with no more than the parser of the command line", async () => {
  expect(await packagesLoadedBy("./main.ts")).toEqual(new Set(["commander", "picocolors"]));
});

it("runs diff with none of the servers' libraries", async () => {
  const loaded = await packagesLoadedBy("./diff/run-diff.ts");
  expect(loaded).toContain("js-yaml");
  expect(["nats", "postgres", "kysely", "fastify"].filter((name) => loaded.has(name))).toEqual([]);
});
