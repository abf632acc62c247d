import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { toYaml } from "@driftline/manifest";
import {
  type ControlPlane,
  controlPlaneAvailable,
  eventually,
  freePort,
  output,
  program,
  type RunningUp,
  run,
  runDriftline,
  startControlPlane,
  startDriftline,
  startUp,
  tempDir,
} from "@driftline/testkit";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";

describe.skipIf(!controlPlaneAvailable)("with a cluster and a running Driftline", () => {
  const cwd = tempDir("cli");
  const config = join(cwd, "driftline.yaml");
  let plane: ControlPlane;
  let up: RunningUp;
  let token: string;
  let beforeEdit: string;

  const env = () => ({ DRIFTLINE_SERVER: up.url, DRIFTLINE_TOKEN: token });
  const driftline = (...args: string[]) => runDriftline(args, { cwd, env: env() });
  const stdout = async (...args: string[]) => (await driftline(...args)).stdout;
  const setMode = (mode: string) =>
    plane.kubectl(["patch", "configmap", "flags", "-p", JSON.stringify({ data: { mode } })]);
  const untilSync = (sync: string) => eventually(async () => (await stdout("show", "shop")).includes(` ${sync} `));

  beforeAll(async () => {
    plane = await startControlPlane();
    const made = JSON.parse((await runDriftline(["admin", "token", "test", "-o", "json"])).stdout);
    token = made.token;
    writeFileSync(
      join(cwd, "shop.yaml"),
      toYaml({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "flags" }, data: { mode: "safe" } }),
    );
    writeFileSync(
      config,
      toYaml({
        clusters: [{ name: "lab", kubeconfig: plane.viewerKubeconfig }],
        applications: [{ name: "shop", source: { path: "shop.yaml" } }],
        access: { tokens: [made.entry] },
      }),
    );
    await plane.kubectl(["apply", "-f", join(cwd, "shop.yaml")]);
    up = await startUp({ config });
    await untilSync("Synced");
    beforeEdit = new Date().toISOString();
    await setMode("fast");
    await untilSync("OutOfSync");
  });

  afterAll(async () => {
    await up?.stop();
    await plane?.stop();
  });

  it("diff and show tell the same", async () => {
    const drift = /data\.mode\s+- desired +safe\s+\+ live +fast\s+.*kubectl-patch/;
    expect(await driftline("diff")).toMatchObject({ code: 1, stdout: expect.stringMatching(drift) });
    expect(await stdout("show", "shop")).toMatch(drift);
  });

  it("status, tree and history list the drift", async () => {
    expect(await stdout("status")).toMatch(/shop +lab +OutOfSync/);
    expect(await stdout("tree", "shop")).toMatch(/└─ ConfigMap default\/flags +Modified/);
    expect(await stdout("history", "shop", "--since", "1h")).toMatch(
      /open +lab +shop +ConfigMap default\/flags +Modified +kubectl-patch +data.mode/,
    );
    expect(await stdout("history", "--changes", "-o", "csv")).toContain("kubectl-patch");
  });

  it("history admits what was never watched, and finds drift that began before a period", async () => {
    expect(await driftline("history", "--gaps", "--since", "30d")).toMatchObject({
      stderr: expect.stringMatching(/for the time that was watched.*not all of this period was watched on lab/s),
    });
    expect(await stdout("history", "--coverage")).toMatch(/lab .*\n.*it was not watched yet/);
    const period = ["--since", new Date().toISOString()];
    expect(await stdout("history", ...period)).toBe("");
    expect(await stdout("history", ...period, "--overlap", "--cause", "cluster")).toContain("flags");
    expect(await stdout("history", "--deploys", "-o", "csv")).toMatch(/^id,at,cluster/);
    expect(await stdout("status", "--by", "field")).toMatch(/1 +Modified +warning +ConfigMap +data.mode/);
    expect(await stdout("status", "--at", "1h")).toContain("0 applications");
  });

  it("accept adds a rule that diff then honours, and keeps the file's comments", async () => {
    const copy = join(cwd, "copy.yaml");
    writeFileSync(copy, `# Our fleet\n${readFileSync(config, "utf8")}`);
    const accept = () =>
      driftline("accept", "shop", "cm/flags", "data.mode", "--reason", "a: test", "--until", "7d", "--config", copy);
    expect(await accept()).toMatchObject({ code: 0, stderr: expect.stringContaining("Added 1 rule") });
    expect(readFileSync(copy, "utf8")).toMatch(/^# Our fleet\n.*live: fast\}, reason: 'a: test', until: '20/s);
    expect(await driftline("diff", "--config", copy)).toMatchObject({ code: 0 });
    expect(await accept()).toMatchObject({ code: 2, stderr: expect.stringContaining("nothing to accept") });
  });

  it("the undo script takes back every kind of edit, runs no text from the cluster, and refuses to run twice", async () => {
    const folder = tempDir("undo");
    const container = {
      name: "web",
      image: "web:1",
      args: ["--a", "--b", "--c"],
      env: ["A", "B"].map((name) => ({ name, value: "<é😀>" })),
      volumeMounts: [{ name: "data", mountPath: "/data,1", subPath: "x" }],
    };
    const spec = {
      containers: [container],
      volumes: [{ name: "data", emptyDir: {} }],
      tolerations: [{ key: "gpu", operator: "Exists" }],
    };
    const labels = { app: "web" };
    const deployment = {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "web", labels: { "example.com/tier": "1" } },
      spec: {
        strategy: { type: "Recreate" },
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec },
      },
    };
    writeFileSync(join(folder, "web.yaml"), toYaml(deployment));
    await plane.kubectl(["apply", "-f", folder]);
    const [pod, marker] = ["/spec/template/spec", join(folder, "was-run")];
    const edits = [
      { op: "remove", path: "/metadata/labels" },
      { op: "replace", path: "/spec/strategy/type", value: "RollingUpdate" },
      { op: "add", path: `${pod}/serviceAccountName`, value: "admin" },
      { op: "remove", path: `${pod}/tolerations` },
      { op: "remove", path: `${pod}/containers/0/args/2` },
      { op: "add", path: `${pod}/containers/0/args/0`, value: "--debug" },
      {
        op: "replace",
        path: `${pod}/containers/0/env/0`,
        value: { name: "NOTE", value: `'$(touch ${marker})\nPATCH\ntouch ${marker}\u0085` },
      },
      { op: "remove", path: `${pod}/containers/0/volumeMounts/0/subPath` },
      { op: "add", path: `${pod}/containers/0`, value: { name: "debug", image: "debug:1" } },
    ];
    await plane.kubectl(["patch", "deployment/web", "--type=json", "-p", JSON.stringify(edits)]);

    const input = await stdout("diff", "-f", folder, "-o", "undo");
    const play = () =>
      run("sh", [], {
        input,
        env: { KUBECONFIG: plane.kubeconfig, PATH: dirname(program("kubectl")) + delimiter + process.env.PATH },
      });
    expect(await play()).toMatchObject({ code: 0, stderr: "" });
    expect(await driftline("diff", "-f", folder)).toMatchObject({ code: 0 });
    expect(existsSync(marker)).toBe(false);
    expect(await play()).toMatchObject({ code: 1 });
    expect(await stdout("show", "shop", "-o", "undo")).toMatch(
      /^kubectl --context lab -n default patch ConfigMap.*"value":"safe"/ms,
    );
  });

  it("gates a branch or a working copy on what its deploy would overwrite", async () => {
    const repository = tempDir("repository");
    const git = (...args: string[]) =>
      output("git", ["-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com", ...args]);
    const commit = async (data: object) => {
      writeFileSync(
        join(repository, "gate.yaml"),
        toYaml({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "gate" }, data }),
      );
      await git("add", "--all");
      await git("commit", "--message=Change");
    };
    await git("init", "--initial-branch=main");
    await commit({ image: "1", mode: "safe" });
    // This leaves no record of what was applied, so only today's source tells an addition from a removal by hand.
    await plane.kubectl(["apply", "--server-side", "-f", join(repository, "gate.yaml")]);
    await git("checkout", "-b", "bump");
    await commit({ image: "2", mode: "safe", added: "1" });
    const file = join(cwd, "gate-config.yaml");
    const applications = [{ name: "gate", source: { git: repository, revision: "main" } }];
    writeFileSync(file, toYaml({ clusters: [{ name: "lab", kubeconfig: plane.viewerKubeconfig }], applications }));
    const gate = (...args: string[]) => driftline("diff", "--config", file, "--fail-on", "overwrite", ...args);
    const edit = (data: object) => plane.kubectl(["patch", "configmap", "gate", "-p", JSON.stringify({ data })]);

    await edit({ debug: "1" });
    expect(await gate("--revision", "bump")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(
        /- before +"1"\s+\+ after +"2".*make 2 changes, overwrite 0 hand changes, and leave 1/s,
      ),
    });
    await edit({ mode: "hotfix" });
    expect(await gate("--checkout", repository, "-o", "markdown")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/overwrite 1 hand change,.*data\.mode.*a deploy would overwrite it/s),
    });
    expect(await gate("--revision", "bmup")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no application reads"),
    });
  });

  it("reads a Git source in several runs at once, which share no folder", async () => {
    const repository = tempDir("repository");
    const git = (...args: string[]) =>
      output("git", ["-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com", ...args]);
    writeFileSync(join(repository, "shop.yaml"), readFileSync(join(cwd, "shop.yaml")));
    await git("init");
    await git("add", "--all");
    await git("commit", "--message=Add");
    const file = join(cwd, "cache-config.yaml");
    const applications = [{ name: "shop", source: { git: repository } }];
    writeFileSync(file, toYaml({ clusters: [{ name: "lab", kubeconfig: plane.viewerKubeconfig }], applications }));

    // No folder can be made under a file, even by root.
    const run = () => runDriftline(["diff", "--config", file, "-o", "json"], { cwd, env: { XDG_CACHE_HOME: file } });
    for (const { stdout } of await Promise.all([run(), run()]))
      expect(JSON.parse(stdout).applications).toMatchObject([{ judged: true, problems: [] }]);
  });

  it("leaves no program and no checkout behind when it is interrupted", async () => {
    const [programs, temporary] = [tempDir("programs"), tempDir("temporary")];
    const pidFile = join(programs, "pid");
    const hang = `#!/bin/sh\necho $$ >${pidFile}.new\nmv ${pidFile}.new ${pidFile}\nexec sleep 60\n`;
    writeFileSync(join(programs, "git"), hang, { mode: 0o755 });
    const file = join(cwd, "slow-config.yaml");
    const applications = [{ name: "shop", source: { git: programs } }];
    writeFileSync(file, toYaml({ clusters: [{ name: "lab", kubeconfig: plane.viewerKubeconfig }], applications }));
    const diff = startDriftline(["diff", "--config", file], {
      env: { PATH: programs + delimiter + process.env.PATH, TMPDIR: temporary },
    });
    await eventually(() => existsSync(pidFile));
    expect(readdirSync(temporary)).not.toEqual([]);

    expect(await diff.stop("SIGINT")).toMatchObject({ description: "ended on SIGINT" });
    expect(readdirSync(temporary)).toEqual([]);
    const stateOfGit = () => run("ps", ["-o", "state=", "-p", readFileSync(pidFile, "utf8").trim()]);
    await eventually(async () => ["", "Z"].includes((await stateOfGit()).stdout.trim()));
  });

  it("show goes back in time", async () => {
    expect(await stdout("show", "shop", "cm/flags", "--at", beforeEdit)).toContain("mode: safe");
    expect(await stdout("show", "shop", "cm/flags", "--since", beforeEdit)).toMatch(/- before +safe\s+\+ after +fast/);
  });

  it("says what to do about a missing token or a slip in a name", async () => {
    expect(await runDriftline(["status", "--server", up.url])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("DRIFTLINE_TOKEN"),
    });
    expect(await driftline("show", "shpo")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('did you mean "shop"'),
    });
  });

  it("doctor passes, and names a cluster that it cannot reach", async () => {
    expect(await driftline("doctor")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/may list and watch (\d+) of \1 kinds/),
    });
    const dead = plane.kubeconfigFor({ server: `https://127.0.0.1:${await freePort()}` });
    expect(await runDriftline(["doctor", "--kubeconfig", dead], { cwd: tempDir("empty") })).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/✗ cluster test .*\n +fix: /),
    });
  });

  it("watch misses nothing while the server restarts", async () => {
    const watch = startDriftline(["watch", "--type", "driftline.sync.changed"], { env: env() });
    onTestFinished(async () => void (await watch.stop("SIGTERM")));
    await eventually(() => watch.log().includes("Watching"));
    await up.stop();
    await setMode("safe");
    up = await startUp({ config, port: up.port, dataDir: up.dataDir });
    await eventually(() => watch.log().includes("→ Synced"));
    expect(watch.log().match(/→ Synced/g)).toHaveLength(1);
  });
});
