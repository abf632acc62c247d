import { DRIFT_STATUSES } from "@driftline/model";
import { operation } from "../operation.ts";
import {
  exactName,
  flag,
  format,
  grades,
  id,
  lastDay,
  name,
  namespace,
  ofApplications,
  oneOf,
  paging,
  time,
  wholeNumber,
} from "../parameters.ts";
import * as shapes from "../shapes/index.ts";

const place = {
  ...ofApplications,
  kind: exactName.optional().describe("In any letter case."),
  namespace: namespace.optional().describe("`-` for cluster scope."),
};
const began = {
  since: time.optional().describe("It began at this time or later."),
  until: time.optional().describe("It began at this time or earlier."),
};
const filters = {
  ...place,
  name: name.optional().describe("The resource's name."),
  manager: exactName.optional().describe("The field manager that wrote it."),
  user: exactName.optional().describe("The user that the audit log names; either name of an impersonation."),
  ...began,
};
const status = oneOf(DRIFT_STATUSES).optional();

export const listDrifts = operation({
  path: "/drifts",
  summary: "Episodes of drift, newest first",
  query: {
    ...filters,
    status,
    ...grades,
    open: flag.optional(),
    overlap: flag.optional().describe("Take those that were open at any time from `since` to `until`."),
    group: name.optional().describe("The id of one of `/drifts/groups`."),
    format,
    ...paging(),
  },
  response: shapes.EpisodePage,
});

export const listDriftGroups = operation({
  path: "/drifts/groups",
  summary: "Open drift, grouped across the fleet by kind, path and manager; the most widespread first",
  query: {
    ...filters,
    by: oneOf(["manager", "field"]).optional().describe("`field` disregards a container's name and the manager."),
    status,
    ...grades,
    open: flag.optional().describe("Only open drift is grouped, so `false` matches none."),
    ...paging(),
  },
  response: shapes.DriftGroupPage,
});

export const getDriftGroup = operation({
  path: "/drifts/groups/{id}",
  summary: "One group of open drift",
  params: { id: name.regex(/^[\w-]+$/, "it must be the id of a group") },
  response: shapes.DriftGroup,
});

export const getTimeline = operation({
  path: "/drifts/timeline",
  summary: "How many episodes opened, closed and were open, over time",
  query: { ...place, status, ...grades, ...lastDay, buckets: wholeNumber(1000, 48) },
  response: shapes.Timeline,
});

export const getDrift = operation({
  path: "/drifts/{id}",
  summary: "One episode",
  params: { id },
  response: shapes.Episode,
});

export const listChanges = operation({
  path: "/changes",
  summary: "Every observed change to a tracked object, drift or not; newest first",
  query: {
    ...filters,
    open: flag.optional().describe("Whether it began, or was made during, an episode that is still open."),
    overlap: flag.optional().describe("Add those that were found after a gap that touches the period."),
    people: flag.optional().describe("`true` leaves out what deploy tools and controllers wrote."),
    format,
    ...paging(),
  },
  response: shapes.ChangePage,
});

export const listDeploys = operation({
  path: "/deploys",
  summary: "Each change of an application's deployed revision, newest first",
  query: { ...ofApplications, ...began, format, ...paging() },
  response: shapes.DeployPage,
});

export const listConflicts = operation({
  path: "/conflicts",
  summary: "Fields that writers keep taking from each other, newest first",
  query: {
    ...ofApplications,
    ...began,
    open: flag.optional(),
    overlap: flag.optional().describe("Take those that went on at any time from `since` to `until`."),
    format,
    ...paging(),
  },
  response: shapes.ConflictPage,
});
