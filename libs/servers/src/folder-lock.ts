import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, readdir, rm, symlink } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "./setup-error.ts";

export type LockAttempt =
  { readonly kind: "held"; release(): Promise<void> } | { readonly kind: "busy"; readonly holderPid: string };

/** Leaves room for a socket's name within the 104 bytes that macOS allows. */
const LONGEST_SOCKET_FOLDER = 80;
const TIE_BREAKS = 3;

/**
 * A lock that the kernel frees when its holder dies, and that holds between containers which share the folder.
 * Each contender listens on a socket of its own in `folder`, and wins if no other socket there answers.
 */
export async function tryLock(folder: string): Promise<LockAttempt> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (let round = 1; ; round++) {
    const attempt = await withShortPath(folder, (shortPath) => contend(folder, shortPath));
    if (attempt.kind === "held" || round === TIE_BREAKS) return attempt;
    await sleep(20 + Math.random() * 100);
  }
}

/** Waits its turn, then does `work`. */
export async function withLock<T>(folder: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  while (true) {
    const attempt = await tryLock(folder);
    if (attempt.kind === "held") return work().finally(attempt.release);
    await sleep(250, undefined, { signal });
  }
}

async function contend(folder: string, shortPath: string): Promise<LockAttempt> {
  const own = `${process.pid}-${randomBytes(4).toString("hex")}`;
  const server = createServer((socket) => socket.destroy()).unref();
  await once(server.listen(join(shortPath, own)), "listening");
  const release = async (): Promise<void> => {
    server.close();
    await rm(join(folder, own), { force: true });
  };
  for (const other of await readdir(folder)) {
    if (other === own) continue;
    if (await answers(join(shortPath, other))) {
      await release();
      return { kind: "busy", holderPid: other.replace(/-.*/, "") };
    }
    await rm(join(folder, other), { force: true });
  }
  return { kind: "held", release };
}

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT", "ENOTSOCK"].includes(errorCode(error) ?? "");
  } finally {
    socket.destroy();
  }
}

async function withShortPath<T>(folder: string, use: (shortPath: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(folder) <= LONGEST_SOCKET_FOLDER) return use(folder);
  // Not TMPDIR, which may be long itself.
  const scratch = await mkdtemp("/tmp/driftline-");
  try {
    await symlink(folder, join(scratch, "lock"));
    return await use(join(scratch, "lock"));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
