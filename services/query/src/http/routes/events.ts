import { EVENT_TYPES } from "@driftline/model";
import { matchesGlob } from "@driftline/rules";
import { badParameter } from "../../refusal.ts";
import { id, name } from "../parameters.ts";
import { type Route, route } from "../route.ts";
import * as schemas from "../schemas.ts";

const MAX_TYPES_LENGTH = 500;

const types = name.max(MAX_TYPES_LENGTH, "it is too long").transform((list, context) =>
  list.split(",").flatMap((glob) => {
    const matches = EVENT_TYPES.filter((type) => matchesGlob(glob, type));
    if (matches.length === 0) context.addIssue(`it must name some of ${EVENT_TYPES.join(", ")}`);
    return matches;
  }),
);

function lastEventId(header: string | string[] | undefined): number | undefined {
  if (header === undefined || header === "") return undefined;
  const parsed = id.safeParse(header);
  if (!parsed.success) throw badParameter("Last-Event-ID", "it must be the id of an event, which is a whole number");
  return parsed.data;
}

export const eventRoutes: readonly Route[] = [
  route({
    id: "streamEvents",
    path: "/events",
    summary: "Server-sent events from now on, or after the one that the Last-Event-ID header names",
    params: {},
    query: {
      cluster: name.optional(),
      application: name.optional(),
      type: types.optional().describe("Event types or globs of them, with commas between."),
      after: id.optional().describe("Stands for Last-Event-ID where that is not sent."),
    },
    response: schemas.event,
    mediaTypes: ["text/event-stream"],
    async answer({ streams, request, reply, viewer }, _, { after, ...filter }) {
      const resumed = lastEventId(request.headers["last-event-id"]);
      const start =
        resumed === undefined ? { parameter: "after", id: after } : { parameter: "Last-Event-ID", id: resumed };
      await streams.open({ request, reply, viewer, filter, start });
      return undefined;
    },
  }),
];
