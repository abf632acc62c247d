import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder, ensureNats, freePort, fromApt, install, launch, NATS_READY_LINE } from "@driftline/servers";
import { connect } from "nats";
import { eventually } from "./eventually.ts";
import { signalProcess } from "./process-tree.ts";
import { output } from "./run.ts";
import { removeDir, tempDir } from "./temp-dir.ts";
import { startTestProcess, type TestProcess } from "./test-process.ts";

export interface NatsOptions {
  /** More lines of server configuration. `max_payload` is NATS' default unless set here. */
  readonly config?: string;
  /** The inside of the `jetstream` block, beside `store_dir`. */
  readonly jetstream?: string;
  /** Another `nats-server` than the machine's, such as that of `newerNats`. */
  readonly program?: string;
}

export interface TestNats extends TestProcess {
  readonly url: string;
  readonly port: number;
  /** Replaces the lines of `NatsOptions.config`, and tells the running server to read them. */
  reload(config: string): Promise<void>;
  /** Kills the server, deletes its store, and starts it again. */
  wipe(): Promise<void>;
  stop(): Promise<void>;
}

export interface TestNatsCluster {
  /** Every node's URL, joined by commas. */
  readonly url: string;
  readonly nodes: readonly TestNats[];
  stop(): Promise<void>;
}

/** A JetStream server on loopback, open to all unless `config` says otherwise. */
export async function startNats(options: NatsOptions = {}): Promise<TestNats> {
  const [file, folder, port] = [options.program ?? (await ensureNats()), tempDir("nats"), await freePort()];
  const config = [`listen: "127.0.0.1:${port}"`, `jetstream { store_dir: "store"\n${options.jetstream ?? ""}\n}`];
  const configure = (more: string): Promise<void> =>
    writeFile(join(folder, "nats.conf"), [...config, more, ""].join("\n"));
  await configure(options.config ?? "");
  const server = await startTestProcess(() =>
    launch({
      name: "nats-server",
      command: async () => ({ file, args: ["--config", "nats.conf"], cwd: folder }),
      readyLine: NATS_READY_LINE,
      stopSignal: "SIGKILL",
      processRecord: join(folder, "process"),
    }),
  );
  return {
    ...server,
    url: `nats://127.0.0.1:${port}`,
    port,
    async reload(more) {
      await configure(more);
      const pid = server.pid();
      if (pid !== undefined) signalProcess(pid, "SIGHUP");
    },
    async wipe() {
      await server.kill();
      await removeDir(join(folder, "store"));
      await server.start();
    },
    stop: () => server.kill().then(() => removeDir(folder)),
  };
}

/** Three nodes, ready once they can keep a stream on all three. */
export async function startNatsCluster(options: NatsOptions = {}): Promise<TestNatsCluster> {
  const ports = [await freePort(), await freePort(), await freePort()];
  const routes = ports.map((port) => `"nats://127.0.0.1:${port}"`).join(", ");
  const nodes = await Promise.all(
    ports.map((port, index) => {
      const cluster = `cluster { name: test, listen: "127.0.0.1:${port}", routes: [${routes}] }`;
      return startNats({ ...options, config: `server_name: node${index}\n${cluster}\n${options.config ?? ""}` });
    }),
  );
  const connection = await connect({ servers: nodes.map((node) => node.url) });
  await eventually(async () => {
    const { streams } = await connection.jetstreamManager({ timeout: 1000 });
    await streams.add({ name: "probe", subjects: ["probe"], num_replicas: nodes.length });
    await streams.delete("probe");
  }).finally(() => connection.close());
  return {
    url: nodes.map((node) => node.url).join(","),
    nodes,
    stop: async () => void (await Promise.all(nodes.map((node) => node.stop()))),
  };
}

/** NATS 2.10 out of Debian 13's package, or undefined where that can't be had. */
export async function newerNats(): Promise<string | undefined> {
  const root = join(cacheFolder(), "test-tools/nats-server-2.10");
  const sourceList = join(tempDir("apt"), "sources.list");
  const keyring = "/usr/share/keyrings/debian-archive-keyring.gpg";
  await writeFile(sourceList, `deb [signed-by=${keyring}] ${await debianMirror()} trixie main\n`);
  return install(root, [fromApt({ names: ["nats-server"], sourceList })]).then(
    () => join(root, "usr/sbin/nats-server"),
    () => undefined,
  );
}

/** The Debian mirror that this machine is set up to use. */
async function debianMirror(): Promise<string> {
  const query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
  const known = await output("apt-get", query).catch(() => "");
  return known.split("\n").find((uri) => /\/debian\/?$/.test(uri)) ?? "";
}
