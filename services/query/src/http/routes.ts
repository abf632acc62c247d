import { operations } from "@driftline/api";
import type { RouteOptions } from "fastify";
import { listAcknowledgements, readAcknowledgement } from "../acknowledgements/read.ts";
import { acknowledge, withdraw } from "../acknowledgements/write.ts";
import { listApplications } from "../read/application-summaries.ts";
import { readReport } from "../read/applications.ts";
import { listChanges } from "../read/changes.ts";
import { fleetOf, listClusters, listGaps, listUnmanaged, loadClusterTotals, readCluster } from "../read/clusters.ts";
import { listConflicts } from "../read/conflicts.ts";
import { listCounterparts } from "../read/counterparts.ts";
import { listCoverage } from "../read/coverage.ts";
import { listDeploys } from "../read/deploys.ts";
import { listEpisodes, readEpisode } from "../read/episodes.ts";
import { listGroups, readGroup } from "../read/groups.ts";
import { listImages } from "../read/images.ts";
import { listPastApplications, loadPastTotals } from "../read/past-fleet.ts";
import { requireCluster } from "../read/reader.ts";
import { readTimeline } from "../read/timeline.ts";
import { treeOf } from "../read/tree.ts";
import { listVersions, readDiff, readResource } from "../read/versions.ts";
import * as csv from "./csv.ts";
import { startOf } from "./event-streams.ts";
import { exportable } from "./export.ts";
import { API_ROOT, route } from "./route.ts";

export const ROUTES: readonly RouteOptions[] = [
  route(operations.getFleet, async (exchange, { at }) => {
    const lastEventId = await exchange.feed.head();
    return fleetOf(await (at === undefined ? loadClusterTotals(exchange) : loadPastTotals(exchange, at)), lastEventId);
  }),
  route(operations.listClusters, listClusters),
  route(operations.getCluster, (exchange, _, { cluster }) => readCluster(exchange, cluster)),
  route(operations.listGaps, listGaps),
  route(operations.listClusterGaps, async (exchange, query, { cluster }) => {
    await requireCluster(exchange, cluster);
    return listGaps(exchange, { ...query, cluster });
  }),
  route(operations.listCoverage, exportable("coverage", csv.COVERAGE, listCoverage)),
  route(operations.listUnmanaged, listUnmanaged),

  route(operations.listApplications, (exchange, query) =>
    query.at === undefined ? listApplications(exchange, query) : listPastApplications(exchange, query.at, query),
  ),
  route(operations.getReport, readReport),
  route(operations.getTree, async (exchange, query, params) => treeOf(await readReport(exchange, query, params))),
  route(operations.compareApplications, exportable("comparison", csv.COUNTERPART, listCounterparts)),
  route(operations.listImages, exportable("images", csv.IMAGE_USE, listImages)),

  route(operations.getResource, readResource),
  route(operations.listVersions, listVersions),
  route(operations.getDiff, readDiff),

  route(operations.listDrifts, exportable("drifts", csv.EPISODE, listEpisodes)),
  route(operations.listDriftGroups, listGroups),
  route(operations.getDriftGroup, (exchange, _, { id }) => readGroup(exchange, id)),
  route(operations.getTimeline, readTimeline),
  route(operations.getDrift, (exchange, _, { id }) => readEpisode(exchange, id)),
  route(operations.listChanges, exportable("changes", csv.CHANGE, listChanges)),
  route(operations.listDeploys, exportable("deploys", csv.DEPLOY, listDeploys)),
  route(operations.listConflicts, exportable("conflicts", csv.CONFLICT, listConflicts)),

  route(operations.listAcknowledgements, listAcknowledgements),
  route(operations.getAcknowledgement, (exchange, _, { id }) => readAcknowledgement(exchange, id)),
  route(operations.acknowledge, async (exchange, _query, _params, body) => {
    const made = await acknowledge(exchange, body);
    exchange.reply.header("location", `${API_ROOT}/acknowledgements/${made.id}`);
    return made;
  }),
  route(operations.withdrawAcknowledgement, (exchange, _, { id }) => withdraw(exchange, id)),

  route(operations.streamEvents, async ({ streams, request, reply, viewer }, { after, ...filter }) => {
    await streams.open({ request, reply, viewer, filter, start: startOf(request.headers["last-event-id"], after) });
    return undefined;
  }),
];
