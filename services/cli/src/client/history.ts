import type { Change, Conflict, Coverage, Deploy, Episode, Gap } from "@driftline/api";
import type { HistoryFlags } from "../flags.ts";
import { type ViewOptions, viewOf } from "../report/view.ts";
import { isDataFormat } from "../terminal/data.ts";
import type { Line } from "../terminal/line.ts";
import { warn } from "../terminal/output.ts";
import { someOf } from "../terminal/words.ts";
import { ApiClient, type Query } from "./api-client.ts";
import { findClusters, warnIfAbsent } from "./find.ts";
import { changeLines, conflictLines, coverageLines, deployLines, episodeLines, gapLines } from "./history-lines.ts";
import { exactKind } from "./kind-names.ts";
import { download, presentList } from "./present.ts";

const TABLE_ROWS = 50;

export async function runHistory(application: string | undefined, flags: HistoryFlags): Promise<void> {
  const { server, changes, gaps, deploys, conflicts, coverage, limit, output, selector, ...filters } = flags;
  const { cluster, since, until } = filters;
  const exporting = output === "csv" || output === "jsonl";
  if (exporting && limit !== undefined)
    throw new Error(`-o ${output} exports all that matches; narrow it with --since, not --limit`);
  if (gaps && exporting) throw new Error(`--gaps has no ${output} form; use --coverage, or -o json`);
  if ((gaps || coverage) && application !== undefined)
    throw new Error("gaps belong to a cluster, not an application; use --cluster");
  if (since !== undefined && until !== undefined && since > until) throw new Error("--since is later than --until");

  const api = new ApiClient(server);
  if (cluster !== undefined) await findClusters(api, cluster);
  await warnIfAbsent(api, application);
  const query = { ...filters, application, labelSelector: selector, kind: filters.kind && exactKind(filters.kind) };

  async function list<Item>(
    path: string,
    none: string,
    lines: (items: readonly Item[], view: ViewOptions) => Line[],
  ): Promise<void> {
    if (exporting) return download(api, path, { ...query, format: output });
    const page = await api.list<Item>(path, query, limit ?? (isDataFormat(output) ? Infinity : TABLE_ROWS));
    await presentList(page, output, none, (items) => lines(items, viewOf(flags)));
  }

  if (coverage) return list<Coverage>("/coverage", "No clusters found.", coverageLines);
  const unwatched = since === undefined ? [] : await unwatchedClusters(api, { cluster, since, until });
  const noGaps = unwatched.length > 0 ? "No gap is on record for the time that was watched." : "No gaps found.";
  if (gaps) await list<Gap>("/gaps", noGaps, gapLines);
  else if (deploys) await list<Deploy>("/deploys", "No deploys found.", deployLines);
  else if (conflicts) await list<Conflict>("/conflicts", "No conflicts found.", conflictLines);
  else if (changes || filters.people) await list<Change>("/changes", "No changes found.", changeLines);
  else await list<Episode>("/drifts", "No drift found.", episodeLines);
  // Silence must not pass for "nothing happened" where nobody was looking.
  if (unwatched.length > 0) warn(`not all of this period was watched on ${someOf(unwatched)}; see history --coverage`);
}

async function unwatchedClusters(api: ApiClient, period: Query): Promise<string[]> {
  const { items } = await api.list<Coverage>("/coverage", period);
  return items.filter(({ unwatched }) => unwatched.length > 0).map(({ cluster }) => cluster);
}
