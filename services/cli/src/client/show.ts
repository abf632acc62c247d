import type { Change, ResourceDiff, ResourceState, ResourceVersion } from "@driftline/api";
import { didYouMean } from "@driftline/config/suggest";
import { undoScript } from "@driftline/diff/remedies";
import { toYaml } from "@driftline/manifest";
import { describeResource, type Report, type ResourceRef, resourceKey, resourcePath } from "@driftline/model";
import type { ShowFlags } from "../flags.ts";
import { applicationLines } from "../report/application-lines.ts";
import { withSuggestedRules } from "../report/suggested-rules.ts";
import { type ViewOptions, viewOf } from "../report/view.ts";
import { bold, dim, indent, type Line } from "../terminal/line.ts";
import { printVerbatim } from "../terminal/output.ts";
import { formatMoment, formatTime } from "../terminal/words.ts";
import { ApiClient, ApiError, applicationPath, clusterPath } from "./api-client.ts";
import { findCluster, matchResource } from "./find.ts";
import { fieldLines, versionLines } from "./history-lines.ts";
import { namesKind } from "./kind-names.ts";
import { present, presentList } from "./present.ts";

const MOST_CHANGES_SEARCHED = 100;

export async function runShow(application: string, object: string | undefined, flags: ShowFlags): Promise<void> {
  const { at, since, versions, explain, hidden, output } = flags;
  if (object === undefined && (since !== undefined || versions)) {
    throw new Error(`--since and --versions are about one object: show ${application} kind/name`);
  }
  if (output === "undo" && (object !== undefined || at !== undefined)) {
    throw new Error(`-o undo is about a whole application as it is now: show ${application} -o undo`);
  }
  const api = new ApiClient(flags.server);
  const view = viewOf(flags);
  const cluster = await findCluster(api, application, flags.cluster);
  if (object === undefined) {
    const report = await api.get<Report>(applicationPath(cluster, application), { at, explain, hidden });
    if (output === "undo") return printVerbatim(undoScript([report], () => flags.context ?? cluster));
    const when = at === undefined ? "Last changed" : `As of ${formatTime(at)}; last changed`;
    return present(flags.suggestRules ? withSuggestedRules(report, cluster) : report, output, () => [
      ...applicationLines(report, view),
      [],
      [dim(`${when} ${formatMoment(report.observedAt, view.now)}`)],
    ]);
  }

  const resource = await findResource(api, cluster, application, object, flags);
  const path = `${clusterPath(cluster)}/resources/${resourcePath(resource)}`;
  if (versions)
    return presentList(await api.list<ResourceVersion>(`${path}/versions`), output, "No versions found.", versionLines);
  if (since !== undefined) {
    const diff = await api.get<ResourceDiff>(`${path}/diff`, { from: since, to: at });
    return present(diff, output, () => diffLines(diff, view));
  }
  const state = await api.get<ResourceState>(path, { at });
  const yaml = state.object === null ? [] : toYaml(state.object).trimEnd().split("\n");
  return present(state, output, () => [
    [dim(`# ${describeResource(resource)} on ${cluster}, ${describeVersion(state, view)}`)],
    ...yaml.map((row) => [row]),
  ]);
}

/** Among the application's objects, or else among those that it once had. */
async function findResource(
  api: ApiClient,
  cluster: string,
  application: string,
  object: string,
  flags: ShowFlags,
): Promise<ResourceRef> {
  const { resources } = await api
    .get<Report>(applicationPath(cluster, application), { at: flags.at, hidden: true })
    .catch((error: unknown) => {
      // The objects of an application that was removed are found by their changes.
      if (error instanceof ApiError && error.status === 404) return { resources: [] };
      throw error;
    });
  const listed = matchResource(resources, object, flags.namespace);
  if (listed) return listed;
  const name = object.slice(object.indexOf("/") + 1);
  const { items } = await api.list<Change>("/changes", { cluster, application, name }, MOST_CHANGES_SEARCHED);
  const past = new Map(items.map(({ resource }) => [resourceKey(resource), resource]));
  const former = matchResource([...past.values()], object, flags.namespace);
  if (former) return former;
  const kind = object.slice(0, object.search(/[./]/));
  const names = resources.filter((resource) => namesKind(kind, resource.kind)).map((resource) => resource.name);
  const hint = names.includes(name)
    ? " in that namespace or group"
    : didYouMean(name, names) || `; \`tree ${application}\` lists what it has`;
  throw new Error(`${application} has no ${object}${hint}`);
}

function describeVersion({ change, at, gap, user, manager }: ResourceVersion, view: ViewOptions): string {
  const who = user ?? manager;
  return `${change} ${gap === null ? "" : "in a blind period before "}${formatMoment(at, view.now)}${who === null ? "" : ` by ${who}`}`;
}

function diffLines({ from, to, fields }: ResourceDiff, view: ViewOptions): Line[] {
  return [
    [bold(describeResource(to.resource)), dim(`  on ${to.cluster}`)],
    [dim(`before: ${from === null ? "not yet seen" : describeVersion(from, view)}`)],
    [dim(`after:  ${describeVersion(to, view)}`)],
    ...(fields.length > 0 ? [[], ...indent(2, fieldLines(fields, view))] : []),
    ...(from?.hash === to.hash ? [[], ["No difference."]] : []),
  ];
}
