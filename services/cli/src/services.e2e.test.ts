import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  eventually,
  freePort,
  runDriftline,
  startDriftline,
  startNats,
  startPostgres,
  tempDir,
} from "@driftline/testkit";
import { expect, it, onTestFinished } from "vitest";

it("runs the services apart, from flags and the environment, and stops them cleanly", async () => {
  const [nats, postgres] = await Promise.all([startNats(), startPostgres()]);
  onTestFinished(async () => void (await Promise.all([nats.stop(), postgres.stop()])));
  const cwd = tempDir("cli");
  const configure = (application: string) =>
    writeFileSync(
      join(cwd, "driftline.yaml"),
      `clusters: [{name: edge, agent: true}]\napplications: [{name: ${application}, source: {path: app.yaml}}]`,
    );
  configure("shop");
  writeFileSync(join(cwd, "app.yaml"), "{apiVersion: v1, kind: ConfigMap, metadata: {name: flags}}");
  writeFileSync(join(cwd, "key"), `${"k".repeat(32)}\n`);
  const env = { NATS_URL: nats.url, DATABASE_URL: postgres.url, DRIFTLINE_SECRET_KEY_FILE: "key" };
  const driftline = (...args: string[]) => runDriftline(args, { cwd, env });

  expect((await driftline("doctor")).stdout).toMatch(/✓ NATS .*! database .*driftline migrate/s);
  expect(await driftline("migrate")).toMatchObject({ code: 0, stdout: expect.stringContaining("Applied") });

  const services = [];
  for (const name of ["query", "reconciler", "collector"]) {
    const port = String(await freePort());
    const child = startDriftline([name, "--port", port], { cwd, env });
    onTestFinished(async () => void (await child.stop("SIGKILL")));
    await eventually(() => child.log().includes('"started"'));
    services.push({ child, port, url: `http://127.0.0.1:${port}` });
  }
  for (const { url } of services) await eventually(async () => (await fetch(`${url}/readyz`)).ok);
  const [query] = services;
  expect(await driftline("reconciler", "--port", `${query?.port}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("in use"),
  });

  configure("[broken");
  await eventually(() => query?.child.log().includes("kept the last good configuration"));
  configure("renamed");
  await eventually(() => services.at(-1)?.child.log().includes("reloaded the configuration"));

  for (const { child } of services.toReversed())
    expect(await child.stop("SIGTERM"), child.log()).toMatchObject({ code: 0 });
  expect(await driftline("admin", "rebuild")).toMatchObject({ code: 0, stdout: expect.stringContaining("Rebuilt") });
});
