import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { errorCode, SetupError } from "./setup-error.ts";

// Below every system's ephemeral range, so that no outgoing connection takes the port while its server restarts.
const FIRST_PORT = 20_000;
const LAST_PORT = 32_000;
const TRIES = 200;

const handedOut = new Set<number>();

/** A loopback port that is free now, and that this process was not given before. */
export async function freePort(): Promise<number> {
  for (let tries = 0; tries < TRIES; tries++) {
    const port = randomInt(FIRST_PORT, LAST_PORT);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    if ((await listenProblem("127.0.0.1", port)) === undefined) return port;
  }
  throw new SetupError(`No port between ${FIRST_PORT} and ${LAST_PORT} is free on 127.0.0.1.`);
}

/** The error code with which listening on this address fails, if it does. */
export async function listenProblem(host: string, port: number): Promise<string | undefined> {
  const server = createServer((socket) => socket.destroy());
  try {
    await once(server.listen(port, host), "listening");
    await once(server.close(), "close");
    return undefined;
  } catch (error) {
    return errorCode(error) ?? "EINVAL";
  }
}
