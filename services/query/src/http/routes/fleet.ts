import { SYNC_STATUSES } from "@driftline/model";
import * as z from "zod";
import { listApplications, readReport } from "../../read/applications.ts";
import { listClusters, listGaps, listUnmanaged, readCluster, readFleet } from "../../read/clusters.ts";
import { requireCluster } from "../../read/reader.ts";
import { treeOf } from "../../read/tree.ts";
import { flag, name, oneOf, paging, time } from "../parameters.ts";
import { type Route, route } from "../route.ts";
import * as schemas from "../schemas.ts";

const gaps = schemas.page(schemas.gap);
const overlapping = {
  since: time.optional().describe("Leave out gaps that ended before this."),
  until: time.optional().describe("Leave out gaps that began after this."),
};
const asOf = {
  at: time.optional().describe("As of this time, instead of now."),
  hidden: flag.optional().describe("Include the resources that a rule hides."),
};

export const fleetRoutes: readonly Route[] = [
  route({
    id: "getFleet",
    path: "/fleet",
    summary: "Applications and resources by status, and each cluster's state",
    params: {},
    query: {},
    response: schemas.fleet,
    answer: async (exchange) => readFleet(exchange, await exchange.feed.head()),
  }),
  route({
    id: "listClusters",
    path: "/clusters",
    summary: "Clusters, by name",
    params: {},
    query: paging(),
    response: schemas.page(schemas.clusterSummary),
    answer: (exchange, _, query) => listClusters(exchange, query),
  }),
  route({
    id: "getCluster",
    path: "/clusters/{cluster}",
    summary: "One cluster's state",
    params: { cluster: name },
    query: {},
    response: schemas.clusterSummary,
    answer: (exchange, { cluster }) => readCluster(exchange, cluster),
  }),
  route({
    id: "listGaps",
    path: "/gaps",
    summary: "Blind periods across the fleet, newest first",
    params: {},
    query: { cluster: name.optional(), ...overlapping, ...paging() },
    response: gaps,
    answer: (exchange, _, query) => listGaps(exchange, query),
  }),
  route({
    id: "listClusterGaps",
    path: "/clusters/{cluster}/gaps",
    summary: "One cluster's blind periods, newest first",
    params: { cluster: name },
    query: { ...overlapping, ...paging() },
    response: gaps,
    async answer(exchange, { cluster }, query) {
      await requireCluster(exchange, cluster);
      return listGaps(exchange, { ...query, cluster });
    },
  }),
  route({
    id: "listUnmanaged",
    path: "/clusters/{cluster}/unmanaged",
    summary: "Objects that a person made and no application has",
    params: { cluster: name },
    query: paging(),
    response: schemas.page(schemas.unmanagedObject),
    answer: (exchange, { cluster }, query) => listUnmanaged(exchange, cluster, query),
  }),
  route({
    id: "listApplications",
    path: "/applications",
    summary: "Summaries of applications, by cluster and name",
    params: {},
    query: {
      cluster: name.optional(),
      sync: oneOf(SYNC_STATUSES).optional(),
      q: z.string().optional().describe("A part of the name, in any case."),
      ...paging(5000),
    },
    response: schemas.page(schemas.applicationSummary),
    answer: (exchange, _, query) => listApplications(exchange, query),
  }),
  route({
    id: "getReport",
    path: "/clusters/{cluster}/applications/{application}",
    summary: "An application's report",
    params: { cluster: name, application: name },
    query: { ...asOf, explain: flag.optional().describe("Include the differences that were dismissed.") },
    response: schemas.report,
    answer: (exchange, { cluster, application }, query) => readReport(exchange, cluster, application, query),
  }),
  route({
    id: "getTree",
    path: "/clusters/{cluster}/applications/{application}/tree",
    summary: "An application's resources, each under its owner",
    params: { cluster: name, application: name },
    query: { ...asOf, explain: flag.optional().describe("Taken as for the report. A tree shows no differences.") },
    response: schemas.tree,
    answer: async (exchange, { cluster, application }, query) =>
      treeOf(await readReport(exchange, cluster, application, query)),
  }),
];
