import type { ListenFlags } from "../commands/service-commands.ts";

const LISTEN_FAILURES: Readonly<Record<string, string>> = {
  EADDRINUSE: "it is in use; choose another with --port",
  EACCES: "this user may not use that port; choose one above 1023 with --port",
  EADDRNOTAVAIL: "this machine does not have that address; choose another with --host",
};

/** Says what to do if the start fails for want of the port. */
export async function listening<Server>({ host, port }: ListenFlags, start: Promise<Server>): Promise<Server> {
  try {
    return await start;
  } catch (error) {
    const ours = error instanceof Error && "code" in error && "port" in error && error.port === port;
    const cause = ours ? LISTEN_FAILURES[String(error.code)] : undefined;
    throw cause === undefined ? error : new Error(`cannot listen on ${host}:${port}: ${cause}`);
  }
}
