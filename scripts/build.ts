// Builds dist/. Flags: --no-page keeps the page as it is; --clean drops the files of earlier builds at once.
import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { runChild, SetupError, withLock } from "@driftline/servers";
import { build } from "esbuild";
import { type BuiltFile, publish } from "./build-output.ts";
import { ROOT } from "./checkout.js";
import { licenseNotices } from "./license-notices.ts";
import { rewriteForV8 } from "./rewrite-for-v8.ts";
import { trimClientNode } from "./trim-client-node.ts";

const DIST = join(ROOT, "dist");
const { values: flags } = parseArgs({ options: { "no-page": { type: "boolean" }, clean: { type: "boolean" } } });

async function bundleCommand(): Promise<BuiltFile[]> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: { main: "services/cli/src/main.ts", "reconciler-worker": "services/cli/src/up/reconciler-worker.ts" },
    outdir: DIST,
    write: false,
    metafile: true,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    // Names are kept, for stack traces and profiles. V8 holds the source in memory, so the rest is squeezed.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 400,
    legalComments: "none",
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
    plugins: [trimClientNode],
    logLevel: "warning",
  });
  const notices = await licenseNotices(Object.keys(metafile.inputs).map((input) => join(ROOT, input)));
  const files = outputFiles.map(({ path, text }) => ({ name: relative(DIST, path), contents: rewriteForV8(text) }));
  const schema = await readFile(join(ROOT, "libs/config/driftline.schema.generated.json"));
  return [
    ...files,
    { name: "third-party-notices.txt", contents: notices },
    { name: "driftline.schema.json", contents: schema },
  ];
}

async function buildPage(): Promise<BuiltFile[]> {
  const args = ["run", "build", "--output-logs=errors-only", "--no-update-notifier"];
  const env = { ...process.env, TURBO_TELEMETRY_DISABLED: "1" };
  await runChild({ file: join(ROOT, "node_modules/.bin/turbo"), args, cwd: ROOT, env });
  const built = join(ROOT, "services/web/dist");
  const entries = await readdir(built, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const files = await Promise.all(
    paths.map(async (path) => ({ name: relative(built, path), contents: await readFile(path) })),
  );
  // The server sends `NAME.gz` to a browser that takes it.
  const texts = files.filter(({ name }) => /\.(js|css)$/.test(name));
  return [...files, ...texts.map(({ name, contents }) => ({ name: `${name}.gz`, contents: gzipSync(contents) }))];
}

async function buildAll(): Promise<void> {
  const [command, page] = await Promise.all([bundleCommand(), flags["no-page"] ? undefined : buildPage()]);
  if (page) await publish(join(DIST, "web"), page, { entry: "index.html", clean: flags.clean });
  await publish(DIST, command, { entry: "main.js", clean: flags.clean, spare: "web" });
}

try {
  await withLock(join(ROOT, "node_modules/.cache/build-lock"), buildAll);
  console.error(`Built dist/ in ${(performance.now() / 1000).toFixed(1)} s`);
} catch (error) {
  // esbuild has printed its own errors.
  if (!(error instanceof Error && "errors" in error))
    console.error(error instanceof SetupError ? error.message : error);
  process.exitCode = 1;
}
