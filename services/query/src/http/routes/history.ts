import { DRIFT_STATUSES } from "@driftline/model";
import { listChanges } from "../../read/changes.ts";
import { listEpisodes, readEpisode } from "../../read/episodes.ts";
import { listGroups } from "../../read/groups.ts";
import { readTimeline } from "../../read/timeline.ts";
import { CHANGE_TABLE, EPISODE_TABLE } from "../csv.ts";
import { FORMATS, listOrExport, MEDIA_TYPES } from "../export.ts";
import { flag, id, name, namespace, oneOf, paging, time, wholeNumber } from "../parameters.ts";
import { type Route, route } from "../route.ts";
import * as schemas from "../schemas.ts";

const place = {
  cluster: name.optional(),
  application: name.optional(),
  kind: name.optional(),
  namespace: namespace.optional().describe("`-` for cluster scope."),
};
const filters = {
  ...place,
  name: name.optional().describe("The resource's name."),
  manager: name.optional().describe("The field manager that wrote it."),
  user: name.optional().describe("The user that the audit log names."),
  since: time.optional().describe("It began at this time or later."),
  until: time.optional().describe("It began at this time or earlier."),
};
const status = oneOf(DRIFT_STATUSES).optional();
const format = oneOf(FORMATS)
  .optional()
  .describe("`csv` and `jsonl` stream every match, whatever the limit. `Accept` may also choose.");
const mediaTypes = Object.values(MEDIA_TYPES);

export const historyRoutes: readonly Route[] = [
  route({
    id: "listDrifts",
    path: "/drifts",
    summary: "Episodes of drift, newest first",
    params: {},
    query: {
      ...filters,
      status,
      open: flag.optional(),
      group: name.optional().describe("The id of one of `/drifts/groups`."),
      format,
      ...paging(),
    },
    response: schemas.page(schemas.episode),
    mediaTypes,
    answer: (exchange, _, query) =>
      listOrExport(exchange, query, EPISODE_TABLE, (page) => listEpisodes(exchange, { ...query, ...page })),
  }),
  route({
    id: "listDriftGroups",
    path: "/drifts/groups",
    summary: "Open drift, grouped across the fleet by kind, path and manager; the most widespread first",
    params: {},
    query: {
      ...filters,
      status,
      open: flag.optional().describe("Only open drift is grouped, so `false` matches none."),
      ...paging(),
    },
    response: schemas.page(schemas.driftGroup),
    answer: (exchange, _, query) => listGroups(exchange, query),
  }),
  route({
    id: "getTimeline",
    path: "/drifts/timeline",
    summary: "How many episodes opened, closed and were open, over time",
    params: {},
    query: {
      ...place,
      status,
      since: time.optional().describe("By default, a day before `until`."),
      until: time.optional().describe("By default, now."),
      buckets: wholeNumber(1000, 48),
    },
    response: schemas.timeline,
    answer: (exchange, _, query) => readTimeline(exchange, query),
  }),
  route({
    id: "getDrift",
    path: "/drifts/{id}",
    summary: "One episode",
    params: { id },
    query: {},
    response: schemas.episode,
    answer: (exchange, params) => readEpisode(exchange, params.id),
  }),
  route({
    id: "listChanges",
    path: "/changes",
    summary: "Every observed change to a tracked object, drift or not; newest first",
    params: {},
    query: {
      ...filters,
      open: flag.optional().describe("Whether it began, or was made during, an episode that is still open."),
      format,
      ...paging(),
    },
    response: schemas.page(schemas.change),
    mediaTypes,
    answer: (exchange, _, query) =>
      listOrExport(exchange, query, CHANGE_TABLE, (page) => listChanges(exchange, { ...query, ...page })),
  }),
];
