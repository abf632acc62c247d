import { readFile, rm, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { runChild } from "./child.ts";
import { errorCode, SetupError } from "./setup-error.ts";

const GRACE_MS = 10_000;
const POLL_MS = 20;

/** Notes a server's process, so that a later run can tell it from a stranger that was given the same id. */
export async function recordProcess(file: string, pid: number): Promise<void> {
  const birth = await birthOf(pid);
  if (birth !== undefined) await writeFile(file, `${pid}\n${birth}\n`, { mode: 0o600 });
}

/** Ends the process that `file` records, if it is still the same one. */
export async function endOrphan(file: string, signal: NodeJS.Signals): Promise<void> {
  const [pidText, birth] = (await readFile(file, "utf8").catch(() => "")).split("\n");
  const pid = Number(pidText);
  const alive = async (): Promise<boolean> => pid > 1 && Boolean(birth) && (await birthOf(pid)) === birth;
  for (const next of [signal, "SIGKILL"] as const) {
    if (!(await alive())) break;
    send(pid, next);
    const deadline = performance.now() + GRACE_MS;
    while (performance.now() < deadline && (await alive())) await sleep(POLL_MS);
  }
  if (await alive()) throw new SetupError(`Process ${pid}, left by an earlier run, does not end.`);
  await rm(file, { force: true });
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (errorCode(error) !== "ESRCH") throw error;
  }
}

/** When a process started, in any form that is stable. Undefined if it has ended, reaped or not. */
async function birthOf(pid: number): Promise<string | undefined> {
  try {
    if (process.platform !== "linux") {
      const line = await runChild({ file: "/bin/ps", args: ["-o", "state=,lstart=", "-p", String(pid)], env: {} });
      return line.startsWith("Z") ? undefined : line.replace(/^\S+\s+/, "").trim();
    }
    const stat = await readFile(`/proc/${pid}/stat`, "utf8");
    const boot = await readFile("/proc/sys/kernel/random/boot_id", "utf8").catch(() => "");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, threads, startTicks] = [fields[0], fields[17], fields[19]];
    // The first thread shows as a zombie while the others still hold the process's files.
    return state === "Z" && Number(threads) <= 1 ? undefined : `${boot.trim()} ${startTicks}`;
  } catch {
    return undefined;
  }
}
