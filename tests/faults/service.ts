import { eventually, freePort, type RunningDriftline, startDriftline } from "@driftline/testkit";

/** One process of the built product. It keeps its name and port through restarts. */
export class Service {
  readonly name: string;
  readonly url: string;
  readonly #launch: () => RunningDriftline;
  #child: RunningDriftline;

  static async start(name: string, args: readonly string[], env: NodeJS.ProcessEnv): Promise<Service> {
    const port = await freePort();
    const launch = (): RunningDriftline =>
      startDriftline([...args, "--port", String(port)], { env: { ...env, DRIFTLINE_INSTANCE: name } });
    return new Service(name, `http://127.0.0.1:${port}`, launch);
  }

  private constructor(name: string, url: string, launch: () => RunningDriftline) {
    this.name = name;
    this.url = url;
    this.#launch = launch;
    this.#child = launch();
  }

  running(): boolean {
    return this.#child.running();
  }

  log(): string {
    return this.#child.log();
  }

  async start(): Promise<void> {
    if (!this.running()) this.#child = this.#launch();
  }

  async kill(): Promise<void> {
    await this.#child.stop("SIGKILL");
  }

  async stopCleanly(): Promise<void> {
    const { code, description } = await this.#child.stop("SIGTERM");
    if (code !== 0) throw new Error(`asked to stop, ${this.name} ${description}`);
  }

  pause(): void {
    this.#child.signal("SIGSTOP");
  }

  resume(): void {
    this.#child.signal("SIGCONT");
  }

  async ready(): Promise<void> {
    await eventually(() => this.fetch("/readyz"), { timeoutMs: 60_000, intervalMs: 100 });
  }

  /** Throws unless the answer is 200. */
  async fetch(path: string): Promise<Response> {
    const response = await fetch(`${this.url}${path}`, { signal: AbortSignal.timeout(10_000) });
    if (!response.ok) throw new Error(`${this.name}: GET ${path}: ${response.status} ${await response.text()}`);
    return response;
  }

  /** The sum of the samples of a metric. */
  async metric(name: string): Promise<number> {
    const lines = (await (await this.fetch("/metrics")).text()).split("\n");
    const samples = lines.filter((line) => line.startsWith(`${name} `) || line.startsWith(`${name}{`));
    return samples.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }
}
