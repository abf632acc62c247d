import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { createInterface } from "node:readline";

export interface HeardEvent {
  readonly id: string;
  readonly type: string;
  readonly data: Readonly<Record<string, unknown>>;
}

/** Subscribes to `/events`. The list fills as they come, until the server goes. */
export async function listen(url: string): Promise<readonly HeardEvent[]> {
  const events: HeardEvent[] = [];
  const request = get(`${url}/api/v1/events`);
  const [response] = (await once(request, "response")) as [IncomingMessage];
  request.on("error", () => {});
  createInterface({ input: response })
    .on("line", (line) => line.startsWith("data:") && events.push(JSON.parse(line.slice("data:".length))))
    .on("error", () => {});
  return events;
}
