import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempDir } from "@driftline/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { install, isInstalled } from "./installer.ts";
import { ensurePostgres, findPostgres } from "./postgres-program.ts";

const writing = (name: string, failure?: string) => ({
  origin: name,
  install: vi.fn(async (folder) => {
    mkdirSync(folder);
    writeFileSync(join(folder, name), "");
    if (failure) throw new Error(failure);
  }),
});

afterEach(() => vi.unstubAllEnvs());

test("the next installer starts from an empty folder when one fails", async () => {
  const folder = join(tempDir(), "tool");
  await install(folder, [undefined, writing("first", "offline"), writing("second")]);
  expect(readdirSync(folder).sort()).toEqual([".complete", "second"]);
});

test("when all fail, each cause is named and nothing counts as installed", async () => {
  const folder = join(tempDir(), "tool");
  await expect(install(folder, [writing("a", "offline"), writing("b", "no such package")])).rejects.toThrow(
    /from a failed: offline\n.*from b failed: no such package/,
  );
  expect(isInstalled(folder)).toBe(false);
});

test("several callers install once", async () => {
  const [folder, installer] = [join(tempDir(), "tool"), writing("only")];
  await Promise.all([1, 2, 3].map(() => install(folder, [installer])));
  expect(installer.install).toHaveBeenCalledOnce();
});

test("data is never given to another major version of Postgres", async () => {
  const { major } = await ensurePostgres();
  expect((await findPostgres(major))?.major).toBe(major);
  for (const name of ["PATH", "CONDA_EXE", "MAMBA_EXE"]) vi.stubEnv(name, "");
  await expect(ensurePostgres(99)).rejects.toThrow("written by Postgres 99, which is not installed");
});
