import { setTimeout as sleep } from "node:timers/promises";
import type { DriftlineEvent, Fleet } from "@driftline/api";
import { messageOf, parseJson } from "@driftline/model";
import { createParser } from "eventsource-parser";
import type { WatchFlags } from "../flags.ts";
import { viewOf } from "../report/view.ts";
import { formatJson } from "../terminal/data.ts";
import { dim, toned } from "../terminal/line.ts";
import { print, printLines, tell } from "../terminal/output.ts";
import { ApiClient, ApiError, type Query } from "./api-client.ts";
import { eventLines } from "./event-lines.ts";
import { findClusters, warnIfAbsent } from "./find.ts";

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;

export async function runWatch(application: string | undefined, flags: WatchFlags): Promise<void> {
  const { cluster, type, after, output } = flags;
  const api = new ApiClient(flags.server);
  // An id in hand from the start means that even a connection lost before its first event misses nothing.
  const { lastEventId } = await api.get<Fleet>("/fleet");
  if (cluster !== undefined) await findClusters(api, cluster);
  await warnIfAbsent(api, application);
  for await (const event of follow(api, { cluster, application, type }, String(after ?? lastEventId))) {
    await (output === "json" ? print(formatJson(event)) : printLines(eventLines(event, viewOf(flags))));
  }
}

/** The events after an id, for ever. It ends only on a refusal that trying again would not mend. */
async function* follow(api: ApiClient, query: Query, after: string): AsyncIterable<DriftlineEvent> {
  let lastId = after;
  let pauseMs = FIRST_PAUSE_MS;
  let notice = `Watching ${api.server}; Ctrl-C stops.`;
  while (true) {
    let cause = "the server closed it";
    try {
      const headers = { accept: "text/event-stream", "last-event-id": lastId };
      const response = await api.open("/events", query, { headers });
      tell([dim(notice)]);
      pauseMs = FIRST_PAUSE_MS;
      const arrived: string[] = [];
      const parser = createParser({ onEvent: ({ data }) => arrived.push(data) });
      for await (const chunk of response) {
        parser.feed(chunk);
        for (const data of arrived.splice(0)) {
          const event = parseJson(data) as unknown as DriftlineEvent;
          lastId = event.id;
          yield event;
        }
      }
    } catch (error) {
      const status = error instanceof ApiError ? error.status : undefined;
      if (status !== undefined && status < 500 && status !== 429) throw error;
      cause = messageOf(error).replace(/\n.*/s, "");
    }
    if (pauseMs === FIRST_PAUSE_MS) tell([toned("yellow", "Lost the connection"), ` (${cause}); trying again.`]);
    notice = `Connected again; resuming after event ${lastId}.`;
    await sleep(pauseMs * (0.5 + Math.random() / 2));
    pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
  }
}
