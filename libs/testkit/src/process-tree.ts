import { execFileSync } from "node:child_process";
import { errorCode } from "@driftline/servers";

export interface ProcessEntry {
  readonly pid: number;
  readonly parent: number;
  readonly commandLine: string;
}

/** Every process that has not ended. */
export function listProcesses(): ProcessEntry[] {
  const table = execFileSync("ps", ["-A", "-ww", "-o", "pid=,ppid=,state=,args="], {
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  return table.split("\n").flatMap((line) => {
    const [pid, parent, state, ...words] = line.trim().split(/\s+/);
    if (state === undefined || state.startsWith("Z")) return [];
    return [{ pid: Number(pid), parent: Number(parent), commandLine: words.join(" ") }];
  });
}

export function childrenOf(pid: number | undefined): number[] {
  return listProcesses()
    .filter((entry) => entry.parent === pid)
    .map((entry) => entry.pid);
}

/** A process and all its descendants, parents first. */
export function processTree(pid: number | undefined): ProcessEntry[] {
  const all = listProcesses();
  const tree = all.filter((entry) => entry.pid === pid);
  for (const member of tree) tree.push(...all.filter((entry) => entry.parent === member.pid));
  return tree;
}

/** Does nothing if the process has gone. */
export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (errorCode(error) !== "ESRCH") throw error;
  }
}
