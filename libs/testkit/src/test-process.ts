import type { Child } from "@driftline/servers";

/** A server on which a test can inflict faults. It keeps its port and its data through them. */
export interface TestProcess {
  pid(): number | undefined;
  /** `kill -9`. */
  kill(): Promise<void>;
  /** Starts it if it is not running, and waits until it is ready. */
  start(): Promise<void>;
  /** `kill`, then `start`. */
  restart(): Promise<void>;
  pause(): void;
  resume(): void;
  /** The last lines that it wrote. */
  tail(): string;
}

export async function startTestProcess(
  launch: () => Promise<Child>,
): Promise<TestProcess & { end(signal: NodeJS.Signals): Promise<void> }> {
  let child = await launch();
  const end = async (signal: NodeJS.Signals): Promise<void> => void (await child.stop(signal));
  const start = async (): Promise<void> => {
    if (!child.running()) child = await launch();
  };
  return {
    pid: () => child.pid,
    end,
    kill: () => end("SIGKILL"),
    start,
    restart: () => end("SIGKILL").then(start),
    pause: () => child.signal("SIGSTOP"),
    resume: () => child.signal("SIGCONT"),
    tail: () => child.tail(),
  };
}
