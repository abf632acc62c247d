import type { UnmanagedObject } from "@driftline/api";
import { describeResource, type Report, SYNC_STATUSES } from "@driftline/model";
import { bold, dim, indent, type Line, paragraphs, prose, type Span } from "../terminal/line.ts";
import { aligned } from "../terminal/table.ts";
import { counted, formatAge } from "../terminal/words.ts";
import { applicationLines, describeCounts, listedResources, warningsOf } from "./application-lines.ts";
import { driftIn } from "./exit-code.ts";
import { blindSpots, describeScope, type Outcome, unreadClusters } from "./outcome.ts";
import { mostSevereFirst, SYNC_MARKS, statusSpan, type ViewOptions, worstFirst } from "./view.ts";

const MOST_QUIET_APPLICATIONS = 20;
const MOST_UNMANAGED = 10;

/** The report for a terminal: what is wrong first, and the sum of it last. */
export function textReport(outcome: Outcome, view: ViewOptions): Line[] {
  const reports = mostSevereFirst(outcome.applications, ({ sync }) => sync);
  const isQuiet = (report: Report): boolean =>
    report.sync === "Synced" && warningsOf(report).length === 0 && listedResources(report, view).length === 0;
  const items = (texts: readonly string[]): Line[] => texts.flatMap((text) => prose(text, view.width - 2, "- "));
  return paragraphs([
    ...reports.filter((report) => !isQuiet(report)).map((report) => applicationLines(report, view)),
    quietLines(reports.filter(isQuiet), outcome.clusters.length > 1),
    section("Unmanaged: made by a person, in no application", unmanagedLines(outcome.unmanaged, view)),
    section("Unused rules: they match nothing", items(outcome.unusedRules)),
    section("What could not be known", items(blindSpots(outcome, view.wide ?? false))),
    summaryLines(outcome),
  ]);
}

function section(heading: string, lines: readonly Line[]): Line[] {
  return lines.length === 0 ? [] : [[bold(heading)], ...indent(2, lines)];
}

function quietLines(reports: readonly Report[], severalClusters: boolean): Line[] {
  const mark = statusSpan("Synced", `${SYNC_MARKS.Synced} `);
  if (reports.length > MOST_QUIET_APPLICATIONS) {
    return [[mark, `${counted(reports.length, "application")} `, statusSpan("Synced"), dim("  (-o wide lists them)")]];
  }
  const rows = reports.map(({ name, cluster, counts }) => [
    bold(name),
    statusSpan("Synced"),
    ...(severalClusters ? [dim(`on ${cluster}`)] : []),
    dim(describeCounts(counts) || "no resources"),
  ]);
  return aligned(rows).map((row) => [mark, ...row]);
}

function unmanagedLines(objects: readonly UnmanagedObject[], view: ViewOptions): Line[] {
  const newestFirst = objects.toSorted((left, right) => Date.parse(right.time ?? "0") - Date.parse(left.time ?? "0"));
  const shown = view.wide ? newestFirst : newestFirst.slice(0, MOST_UNMANAGED);
  const rows = shown.map((object) => [
    describeResource(object),
    dim(`on ${object.cluster}`),
    dim(`by ${object.manager}${object.time === undefined ? "" : `, ${formatAge(object.time, view.now)} ago`}`),
  ]);
  const left = objects.length - shown.length;
  return [...aligned(rows), ...(left > 0 ? [[dim(`… ${left} more (-o wide)`)]] : [])];
}

/** What follows a count of applications, if there are any: `: 1 OutOfSync, 2 Synced` */
export function syncSummary(applications: readonly Pick<Report, "sync">[]): Span[] {
  return worstFirst(SYNC_STATUSES, (sync) => sync)
    .map((sync) => ({ sync, count: applications.filter((each) => each.sync === sync).length }))
    .filter(({ count }) => count > 0)
    .flatMap(({ sync, count }, at) => [at === 0 ? ": " : ", ", statusSpan(sync, `${count} ${sync}`)]);
}

export function summaryLines(outcome: Outcome): Line[] {
  return outcome.proposal === undefined ? [fleetLine(outcome)] : [fleetLine(outcome), proposalLine(outcome)];
}

function proposalLine({ proposal, applications }: Outcome): Line {
  const drift = applications.flatMap(driftIn);
  const byHand = drift.filter(({ cause }) => cause !== "source");
  const left = byHand.filter(({ onDeploy }) => onDeploy === "left").length;
  const overwritten = `overwrite ${counted(byHand.length - left, "hand change")}`;
  return [
    `Deploying ${proposal} would make ${counted(drift.length - byHand.length, "change")}, `,
    byHand.length > left ? statusSpan("OutOfSync", overwritten) : overwritten,
    `, and leave ${left}`,
  ];
}

function fleetLine(outcome: Outcome): Line {
  const unread = unreadClusters(outcome).length;
  return [
    bold(describeScope(outcome)),
    ...syncSummary(outcome.applications),
    ...(unread > 0 ? ["; ", statusSpan("Unknown", `${counted(unread, "cluster")} could not be read`)] : []),
  ];
}
