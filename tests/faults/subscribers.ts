import { once } from "node:events";
import { createServer, get, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** The events that one subscriber was sent, and what was wrong with them. */
export class Inbox {
  readonly name: string;
  readonly events = new Map<number, string>();
  readonly complaints: string[] = [];
  readonly #repeatsAllowed: boolean;
  #last = 0;

  constructor(name: string, repeatsAllowed: boolean) {
    this.name = name;
    this.#repeatsAllowed = repeatsAllowed;
  }

  get last(): number {
    return this.#last;
  }

  add(json: string): void {
    const id = Number(JSON.parse(json).id);
    const known = this.events.get(id);
    if (known !== undefined && known !== json) this.complaints.push(`${this.name} got two events numbered ${id}`);
    else if (known !== undefined && !this.#repeatsAllowed) this.complaints.push(`${this.name} got ${id} twice`);
    else if (id > this.#last + 1) this.complaints.push(`${this.name} got ${id} after ${this.#last}`);
    this.events.set(id, json);
    this.#last = Math.max(this.#last, id);
  }

  /** It will not be sent the events up to this one. */
  excuse(id: number): void {
    this.#last = Math.max(this.#last, id);
  }
}

/** The `data` of each server-sent event after that id. */
export async function* streamEvents(server: string, after: number, signal: AbortSignal): AsyncGenerator<string> {
  const request = get(`${server}/api/v1/events`, { headers: { "last-event-id": String(after) }, signal, agent: false });
  request.on("error", () => {});
  try {
    const [response] = (await once(request, "response")) as [IncomingMessage];
    const lines = createInterface({ input: response }).on("error", () => {});
    response.on("error", () => {}).on("close", () => lines.close());
    for await (const line of lines) if (line.startsWith("data: ")) yield line.slice("data: ".length);
  } finally {
    request.destroy();
  }
}

/** Follows `/events`, and moves to the next replica whenever its stream ends. */
export async function followEvents(servers: readonly string[], inbox: Inbox, signal: AbortSignal): Promise<void> {
  for (let turn = 0; !signal.aborted; turn++, await sleep(100)) {
    try {
      for await (const json of streamEvents(servers[turn % servers.length] ?? "", inbox.last, signal)) inbox.add(json);
    } catch {
      // The replica is down, which is the point of the exercise.
    }
  }
}

export async function receiveWebhooks(inbox: Inbox): Promise<{ readonly url: string; stop(): Promise<void> }> {
  const server = createServer((request, response) => {
    text(request).then(
      (json) => {
        inbox.add(json);
        response.end();
      },
      () => response.destroy(),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    stop: async () => server.close().closeAllConnections(),
  };
}
