import type { ApplicationSummary, ClusterSummary, DriftGroup, Fleet, UnmanagedObject } from "@driftline/api";
import type { StatusFlags } from "../flags.ts";
import { describeCounts } from "../report/application-lines.ts";
import { syncSummary } from "../report/text-report.ts";
import { statusSpan, type ViewOptions, viewOf, worstFirst } from "../report/view.ts";
import { bold, dim, type Line, paragraphs } from "../terminal/line.ts";
import { table } from "../terminal/table.ts";
import { counted, formatAge, shorten, shortRevision } from "../terminal/words.ts";
import { ApiClient, clusterPath } from "./api-client.ts";
import { findClusters } from "./find.ts";
import { present, presentList } from "./present.ts";

const LONGEST_NOTE = 80;

export async function runStatus(search: string | undefined, flags: StatusFlags): Promise<void> {
  if (search !== undefined && (flags.groups || flags.unmanaged)) {
    throw new Error("--groups and --unmanaged are not about one application, so they take no search");
  }
  const { cluster, sync, cause, severity, selector: labelSelector, at, by, output } = flags;
  const filters = { cluster, cause, severity, labelSelector };
  const api = new ApiClient(flags.server);
  const view = viewOf(flags);
  const clusters = await findClusters(api, cluster);
  if (flags.groups) {
    const page = await api.list<DriftGroup>("/drifts/groups", { ...filters, by });
    return presentList(page, output, "No drift is open.", (groups) => groupLines(groups, view));
  }
  if (flags.unmanaged) {
    const pages = await Promise.all(
      clusters.map(({ name }) => api.list<UnmanagedObject>(`${clusterPath(name)}/unmanaged`, { severity })),
    );
    const page = { items: pages.flatMap(({ items }) => items), next: null };
    return presentList(page, output, "No unmanaged objects.", (objects) => unmanagedLines(objects, view));
  }
  const query = { ...filters, sync, at, q: search };
  const { items: applications } = await api.list<ApplicationSummary>("/applications", query);
  const then =
    at === undefined
      ? clusters
      : (await api.get<Fleet>("/fleet", { at })).clusters.filter(({ name }) => name === (cluster ?? name));
  // Ages count up to the time that is shown.
  const asOf = at === undefined ? view : { ...view, now: Date.parse(at) };
  const total = [bold(counted(applications.length, "application")), ...syncSummary(applications)];
  return present({ applications, clusters: then }, output, () =>
    paragraphs([clusterLines(then, asOf), applicationRows(applications, asOf), [total]]),
  );
}

function note(text: string, view: ViewOptions): string {
  return view.wide ? text : shorten(text, LONGEST_NOTE);
}

function clusterLines(clusters: readonly ClusterSummary[], view: ViewOptions): Line[] {
  return table(clusters, ({ name, state, since, version, applications, reason, problems }) => ({
    CLUSTER: name,
    STATE: statusSpan(state),
    FOR: formatAge(since, view.now),
    VERSION: version ?? "-",
    SYNCED: String(applications.Synced),
    "OUT OF SYNC": String(applications.OutOfSync),
    UNKNOWN: String(applications.Unknown),
    NOTE: dim(note(reason ?? problems.join(" "), view)),
  }));
}

function applicationRows(applications: readonly ApplicationSummary[], view: ViewOptions): Line[] {
  const sorted = worstFirst(applications, ({ sync }) => sync);
  return table(sorted, ({ name, cluster, sync, syncSince, revision, namespace, source, counts, problems }) => ({
    APPLICATION: name,
    CLUSTER: cluster,
    SYNC: statusSpan(sync),
    FOR: formatAge(syncSince, view.now),
    REVISION: revision === null ? "-" : shortRevision(revision),
    ...(view.wide && { NAMESPACE: namespace, SOURCE: source }),
    RESOURCES: sync === "Unknown" && problems.length > 0 ? dim(note(problems.join(" "), view)) : describeCounts(counts),
  }));
}

function groupLines(groups: readonly DriftGroup[], view: ViewOptions): Line[] {
  return table(groups, ({ count, status, severity, kind, path, manager, since, clusters }) => ({
    COUNT: String(count),
    STATUS: statusSpan(status),
    SEVERITY: severity ?? "-",
    KIND: kind,
    FIELD: path ?? "-",
    MANAGER: manager ?? "-",
    OLDEST: formatAge(since, view.now),
    CLUSTERS: note(clusters.join(", "), view),
  }));
}

function unmanagedLines(objects: readonly UnmanagedObject[], view: ViewOptions): Line[] {
  return table(objects, ({ cluster, kind, namespace, name, manager, time }) => ({
    CLUSTER: cluster,
    KIND: kind,
    NAMESPACE: namespace || "-",
    NAME: name,
    MANAGER: manager,
    WRITTEN: time === undefined ? "-" : `${formatAge(time, view.now)} ago`,
  }));
}
