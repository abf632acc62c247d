import {
  chmodSync,
  chownSync,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
} from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { ensurePostgres } from "@driftline/servers";
import {
  CHECKOUT,
  condaTools,
  eventually,
  output,
  processTree,
  program,
  run,
  startUp,
  tempDir,
} from "@driftline/testkit";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { deployment, folderOf } from "./support/sources.ts";

const NOBODY = { uid: 65534, gid: 65534 };
const INSTALL_MS = 400_000;
const { version } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));

// Not under TMPDIR, which only this user may enter.
const shared = mkdtempSync("/tmp/driftline-package-");
chmodSync(shared, 0o755);
afterAll(() => rmSync(shared, { recursive: true, force: true }));

/** npm as a user's shell runs it, without what `npm test` hands down: its settings, and the checkout's tools on PATH. */
function npm(args, cwd) {
  const inherited = Object.keys(process.env).filter((name) =>
    /^(npm_(?!config_(registry|cache|userconfig))|INIT_CWD|NODE_ENV)/.test(name),
  );
  const PATH = process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(delimiter);
  const env = {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    PATH,
    npm_config_prefer_offline: "true",
  };
  return output("npm", [...args, "--no-audit", "--no-fund"], { cwd, env, timeoutMs: INSTALL_MS });
}

/** The working tree as a repository of its own, with nothing installed or built. */
async function freshRepository() {
  const folder = tempDir("repository");
  const listed = await output("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: CHECKOUT,
  });
  for (const file of listed.split("\0")) {
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(folder, file));
  }
  const git = (...args) =>
    output(
      "git",
      ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", ...args],
      { cwd: folder },
    );
  await git("init", "--quiet");
  await git("add", "--all");
  await git("commit", "--quiet", "--no-verify", "--message", "Snapshot");
  return folder;
}

const SOURCES = {
  async tarball() {
    const folder = await freshRepository();
    await npm(["pack"], folder);
    return join(folder, `driftline-${version}.tgz`);
  },
  git: async () => `git+${pathToFileURL(await freshRepository())}`,
};

const nodeFolders = {};
for (const major of ["20", "22", "24"]) {
  const own = process.versions.node.startsWith(`${major}.`);
  nodeFolders[major] = own
    ? dirname(process.execPath)
    : await condaTools(`nodejs-${major}`, [`nodejs=${major}`]).catch(() => undefined);
}

async function showsTheDemo(up) {
  onTestFinished(() => up.stop());
  await eventually(async () => expect((await up.get("/fleet")).applications.Synced).toBeGreaterThan(0));
  const page = await (await fetch(up.url)).text();
  const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], up.url));
  expect(script.headers.get("content-type")).toContain("javascript");
}

describe.each(Object.keys(SOURCES))("installed from a %s", (source) => {
  const prefix = join(shared, source);
  const driftline = join(prefix, "bin/driftline");

  beforeAll(async () => {
    await npm(["install", "--global", "--prefix", prefix, await SOURCES[source]()], tempDir());
  }, INSTALL_MS);

  test("it holds the build, and no source or dependency", () => {
    const files = readdirSync(join(prefix, "lib/node_modules/driftline")).filter(
      (name) => !/^(README|LICENSE)/.test(name),
    );
    expect(files.sort()).toEqual(["bin", "dist", "package.json"]);
  });

  describe.each(Object.entries(nodeFolders))("on Node %s", (_, nodeFolder) => {
    const env = { PATH: [nodeFolder, join(prefix, "bin"), process.env.PATH].join(delimiter) };

    test.skipIf(!nodeFolder)("both commands find drift", async () => {
      const live = { ...deployment("web", "web:2"), metadata: { name: "web", namespace: "shop" } };
      const cwd = folderOf({ "desired.json": deployment("web", "web:1"), "live.json": live });
      expect(await output(driftline, ["--version"], { cwd, env })).toContain(version);
      for (const command of ["driftline", "kubectl-drift"]) {
        const args = ["diff", "-f", "desired.json", "--live", "live.json", "-n", "shop"];
        expect(await run(command, args, { cwd, env })).toMatchObject({
          code: 1,
          stdout: expect.stringContaining("web:2"),
        });
      }
    });

    test.skipIf(!nodeFolder)("up migrates its database and serves its page", async () => {
      await showsTheDemo(await startUp({ command: [driftline], args: ["--demo"], cwd: tempDir(), env }));
    });
  });
});

test("an ordinary user with an empty home folder can run up, and every process is that user's", async () => {
  const [home, bin] = [join(shared, "home"), join(shared, "bin")];
  const account = process.getuid() === 0 ? NOBODY : undefined;
  mkdirSync(home, { mode: 0o700 });
  if (account) chownSync(home, account.uid, account.gid);
  // The programs may be in root's home.
  mkdirSync(bin);
  copyFileSync(process.execPath, join(bin, "node"));
  copyFileSync(program("nats-server"), join(bin, "nats-server"));
  const postgres = await ensurePostgres();
  const PATH = [bin, postgres.binFolder, "/usr/bin", "/bin"].join(delimiter);
  const env = {
    HOME: home,
    PATH,
    LD_LIBRARY_PATH: postgres.env.LD_LIBRARY_PATH,
    TMPDIR: undefined,
    XDG_CACHE_HOME: undefined,
  };

  const up = await startUp({
    command: [join(shared, "tarball/bin/driftline")],
    args: ["--demo"],
    dataDir: join(home, "data"),
    cwd: home,
    env,
    account,
  });
  await showsTheDemo(up);
  const users = await output("ps", [
    "-o",
    "uid=",
    "-p",
    processTree(up.pid)
      .map(({ pid }) => pid)
      .join(","),
  ]);
  expect(new Set(users.trim().split(/\s+/).map(Number))).toEqual(new Set([account?.uid ?? process.getuid()]));
});
