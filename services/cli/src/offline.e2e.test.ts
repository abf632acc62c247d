import { createHash } from "node:crypto";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { toYaml } from "@driftline/manifest";
import { acceptingRule, formatAcceptingRule, type Report } from "@driftline/model";
import { CHECKOUT, output, run, runDriftline, tempDir } from "@driftline/testkit";
import { describe, expect, it } from "vitest";

const BIN = join(CHECKOUT, "bin/driftline.js");

function folderWith(files: Record<string, string | object[]>) {
  const cwd = tempDir("cli");
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(cwd, name), typeof content === "string" ? content : content.map(toYaml).join("---\n"));
  }
  return cwd;
}

const object = (apiVersion: string, kind: string, metadata: object, body: object = {}) => ({
  apiVersion,
  kind,
  metadata: { namespace: "shop", ...metadata },
  ...body,
});
const configMap = (name: string, data: object, metadata = {}) =>
  object("v1", "ConfigMap", { name, ...metadata }, { data });
const OFFLINE = ["diff", "-f", "shop.yaml", "--live", "dump.yaml"];

describe("diff against a dump", () => {
  it("exits 0 in sync, and 1 on drift, reading stdin", async () => {
    const cwd = folderWith({ "dump.yaml": [configMap("flags", { mode: "fast" })] });
    const diff = (mode: string) =>
      runDriftline(["diff", "-f", "-", "--live", "dump.yaml"], { cwd, input: toYaml(configMap("flags", { mode })) });
    expect(await diff("fast")).toMatchObject({ code: 0, stdout: expect.stringContaining("1 Synced") });
    expect(await diff("safe")).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/data\.mode\s+- desired +safe\s+\+ live +fast/),
    });
  });

  it("shows that a secret differs, and never its value", async () => {
    const secret = (body: object) => object("v1", "Secret", { name: "db" }, body);
    const cwd = folderWith({
      "shop.yaml": [secret({ stringData: { password: "hunter2" } })],
      "dump.yaml": [secret({ data: { password: btoa("swordfish") } })],
    });
    const { stdout } = await runDriftline([...OFFLINE, "-o", "wide", "--explain"], { cwd });
    expect(stdout).toContain("(redacted ");
    expect(stdout).not.toMatch(new RegExp(`hunter2|swordfish|${btoa("hunter2")}|${btoa("swordfish")}`));
  });

  it("prints large JSON whole, and keeps quiet and its exit code when the pipe closes", async () => {
    const many = (mode: string) =>
      Array.from({ length: 500 }, (_, at) => configMap(`map-${at}`, { mode: mode.repeat(500) }));
    const cwd = folderWith({ "shop.yaml": many("a"), "dump.yaml": many("b") });
    const pipe = (reader: string) =>
      run("bash", ["-o", "pipefail", "-c", `"$@" | ${reader}`, "-", process.execPath, BIN, ...OFFLINE, "-o", "json"], {
        cwd,
      });
    expect(JSON.parse((await pipe("cat")).stdout).applications[0].counts.Modified).toBe(500);
    expect(await pipe("head -n 1")).toEqual({ code: 1, stdout: "{\n", stderr: "" });
  });
});

describe("a suggested rule", () => {
  const mark = (name: string) => ({
    annotations: { "argocd.argoproj.io/tracking-id": `shop:/ConfigMap:shop/${name}` },
    managedFields: [
      {
        manager: "argocd-controller",
        operation: "Update",
        fieldsV1: { "f:metadata": { "f:annotations": { "f:argocd.argoproj.io/tracking-id": {} } } },
      },
    ],
  });
  const deployment = (replicas: number, containers: object[]) =>
    object("apps/v1", "Deployment", { name: "web" }, { spec: { replicas, template: { spec: { containers } } } });
  const service = (ports: object[]) => object("v1", "Service", { name: "dns" }, { spec: { ports } });
  const role = (name: string, verb: string) =>
    object(
      "rbac.authorization.k8s.io/v1",
      "ClusterRole",
      { name, namespace: undefined },
      { rules: [{ verbs: [verb] }] },
    );
  const ODD = "it's \"a],b=c\\(x)";
  const env = (value: string) => ["7", ODD].map((name) => ({ name, value }));
  const files = {
    "shop.yaml": [
      deployment(2, [
        { name: "web", image: "web:1", env: env("a") },
        { name: "proxy", image: "proxy:1" },
      ]),
      service([{ port: 53, name: "tcp" }, { port: 53, protocol: "UDP", name: "udp" }, { port: 80 }]),
      configMap("flags", { "a.b": "1", no: "1" }),
      configMap("absent", {}),
      role("x*", "get"),
      role("xy", "get"),
    ],
    "dump.yaml": [
      deployment(3, [
        { name: "proxy", image: "proxy:2" },
        { name: "web", image: "web:2", env: env("b") },
      ]),
      service([
        { port: 53, protocol: "UDP", name: "u" },
        { port: 53, protocol: "TCP", name: "t" },
      ]),
      configMap("flags", { "a.b": "2" }, mark("flags")),
      configMap("left-over", {}, mark("left-over")),
      role("x*", "list"),
      role("xy", "list"),
    ],
  };

  async function drift(rules: string) {
    const cwd = folderWith({ ...files, "driftline.yaml": `rules:\n${rules.replace(/^/gm, "  ")}` });
    const { stdout, stderr } = await runDriftline([...OFFLINE, "-o", "json"], { cwd });
    expect(stderr).not.toContain("error");
    const [report]: Report[] = JSON.parse(stdout).applications;
    return (report?.resources ?? []).flatMap((resource) =>
      (resource.differences?.length ? resource.differences : [undefined]).flatMap((difference) => {
        const rule = acceptingRule(resource, difference);
        return rule
          ? [{ place: `${resource.name} ${difference?.path ?? resource.status}`, rule: formatAcceptingRule(rule) }]
          : [];
      }),
    );
  }

  it("accepts its own difference and no other", async () => {
    const all = await drift("");
    expect(all.map(({ place }) => place)).toEqual(expect.arrayContaining(["absent Missing", "left-over Extraneous"]));
    expect(all.length).toBeGreaterThanOrEqual(14);
    for (const accepted of all)
      expect(await drift(accepted.rule), accepted.rule).toEqual(all.filter((other) => other !== accepted));
  });

  it("is printed beside the difference", async () => {
    const { stdout } = await runDriftline([...OFFLINE, "--suggest-rules"], { cwd: folderWith(files) });
    expect(stdout).toContain(`jqPathExpressions: ['.spec.template.spec.containers[] | select(.name == "web").image']`);
  });
});

it.each([
  [["dfif"], /Did you mean diff/],
  [["diff", "-o", "xml"], /json, yaml, wide/],
  [["diff", "--live", "dump.yaml"], /--live needs -f/],
  [["diff", "-f", "-"], /no objects in stdin/],
  [["diff", "-f", "broken.yaml"], /broken.yaml:\d+: /],
  [["diff", "--config", "broken.yaml"], /broken.yaml:\d+: /],
  [["diff"], /kubeconfig/],
  [["reconciler"], /NATS_URL is not set/],
  [["migrate"], /DATABASE_URL is not set/],
])("%j exits 2, with the cause on stderr", async (args, cause) => {
  const result = await runDriftline(args, { cwd: folderWith({ "broken.yaml": "a: [\nb: }" }) });
  expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(cause) });
});

it("makes a token whose entry holds its hash", async () => {
  const { token, entry } = JSON.parse(
    (await runDriftline(["admin", "token", "ci", "--cluster", "prod-*", "-o", "json"])).stdout,
  );
  expect(entry).toEqual({ name: "ci", sha256: createHash("sha256").update(token).digest("hex"), clusters: ["prod-*"] });
});

it("prints its version, and a plugin's usage when kubectl runs it", async () => {
  const plugin = join(tempDir("bin"), "kubectl-drift");
  symlinkSync(BIN, plugin);
  const { version } = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));
  expect(await output(process.execPath, [plugin, "--version"])).toBe(`${version}\n`);
  expect(await output(process.execPath, [plugin, "diff", "--help"])).toMatch(
    /^Usage: kubectl drift diff.*\n {2}kubectl drift diff shop/s,
  );
});

it("completes in bash", async () => {
  const command = join(tempDir("bin"), "driftline");
  symlinkSync(BIN, command);
  const script =
    "source <(driftline completion bash); COMP_WORDS=(driftline diff -o j); COMP_CWORD=3; _driftline; declare -p COMPREPLY";
  expect(await output("bash", ["-c", script], { env: { PATH: `${dirname(command)}:${process.env.PATH}` } })).toBe(
    `declare -a COMPREPLY=([0]="json" [1]="junit")\n`,
  );
});
