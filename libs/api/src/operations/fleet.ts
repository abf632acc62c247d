import { SYNC_STATUSES } from "@driftline/model";
import * as z from "zod";
import { operation } from "../operation.ts";
import {
  at,
  flag,
  format,
  grades,
  labelSelector,
  lastDay,
  name,
  ofClusters,
  oneOf,
  paging,
  time,
} from "../parameters.ts";
import * as shapes from "../shapes/index.ts";

const overlapping = {
  since: time.optional().describe("Leave out gaps that ended before this."),
  until: time.optional().describe("Leave out gaps that began after this."),
};
const hidden = flag.optional().describe("Include the resources that a rule hides.");

export const getFleet = operation({
  path: "/fleet",
  summary: "Applications and resources by status, and each cluster's state",
  query: { at },
  response: shapes.Fleet,
});

export const listClusters = operation({
  path: "/clusters",
  summary: "Clusters, by name",
  query: { labelSelector, ...paging() },
  response: shapes.ClusterSummaryPage,
});

export const getCluster = operation({
  path: "/clusters/{cluster}",
  summary: "One cluster's state",
  params: { cluster: name },
  response: shapes.ClusterSummary,
});

export const listGaps = operation({
  path: "/gaps",
  summary: "Blind periods across the fleet, newest first",
  query: { ...ofClusters, ...overlapping, ...paging() },
  response: shapes.GapPage,
});

export const listClusterGaps = operation({
  path: "/clusters/{cluster}/gaps",
  summary: "One cluster's blind periods, newest first",
  params: { cluster: name },
  query: { ...overlapping, ...paging() },
  response: shapes.GapPage,
});

export const listCoverage = operation({
  path: "/coverage",
  summary: "For each cluster, how much of a period was watched, and what was not",
  query: { ...ofClusters, ...lastDay, format, ...paging() },
  response: shapes.CoveragePage,
});

export const listUnmanaged = operation({
  path: "/clusters/{cluster}/unmanaged",
  summary: "Objects that a person made and no application has",
  params: { cluster: name },
  query: { severity: grades.severity, ...paging() },
  response: shapes.UnmanagedObjectPage,
});

export const listApplications = operation({
  path: "/applications",
  summary: "Summaries of applications, by cluster and name",
  query: {
    ...ofClusters,
    sync: oneOf(SYNC_STATUSES).optional(),
    ...grades,
    at,
    q: z.string().optional().describe("A part of the name, in any case."),
    ...paging(5000),
  },
  response: shapes.ApplicationSummaryPage,
});

export const getReport = operation({
  path: "/clusters/{cluster}/applications/{application}",
  summary: "An application's report",
  params: { cluster: name, application: name },
  query: { at, hidden, explain: flag.optional().describe("Include the differences that were dismissed.") },
  response: shapes.Report,
});

export const getTree = operation({
  path: "/clusters/{cluster}/applications/{application}/tree",
  summary: "An application's resources, each under its owner",
  params: { cluster: name, application: name },
  query: { at, hidden, explain: flag.optional().describe("Taken as for the report. A tree shows no differences.") },
  response: shapes.Tree,
});
