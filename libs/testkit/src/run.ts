import { execFile } from "node:child_process";

export interface RunOptions {
  readonly input?: string;
  readonly cwd?: string;
  /** Added to this process's environment. `undefined` unsets a variable. */
  readonly env?: NodeJS.ProcessEnv;
  readonly timeoutMs?: number;
}

export interface RunResult {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a program to its end. Any exit code is a result. */
export function run(file: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  const { input, cwd, env, timeoutMs = 120_000 } = options;
  const settings = { cwd, env: { ...process.env, ...env }, timeout: timeoutMs, maxBuffer: 256 * 2 ** 20 };
  return new Promise((resolve, reject) => {
    const child = execFile(file, args, { ...settings, killSignal: "SIGKILL" }, (error, stdout, stderr) => {
      const code = error === null ? 0 : error.code;
      if (typeof code === "number") resolve({ code, stdout, stderr });
      else reject(error);
    });
    // A program may end without reading its input.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Runs a program that must succeed, and gives its stdout. */
export async function output(file: string, args: readonly string[], options?: RunOptions): Promise<string> {
  const { code, stdout, stderr } = await run(file, args, options);
  if (code !== 0) throw new Error(`${file} ${args.join(" ").slice(0, 300)} exited with ${code}\n${stderr || stdout}`);
  return stdout;
}
