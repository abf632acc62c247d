import type { Change, Conflict, Coverage, Deploy, Episode, Gap, ResourceVersion } from "@driftline/api";
import { describeResource, type FieldChange } from "@driftline/model";
import { differenceLines } from "../report/resource-lines.ts";
import { valueLines } from "../report/value-lines.ts";
import { statusSpan, type ViewOptions } from "../report/view.ts";
import { bold, dim, indent, type Line, prose, type Span, type Tone, toned } from "../terminal/line.ts";
import { table } from "../terminal/table.ts";
import { formatDuration, formatTime, shorten, shortRevision } from "../terminal/words.ts";

const LONGEST_SUBJECT = 50;

const CHANGE_TONES: { readonly [change in ResourceVersion["change"]]: Tone } = {
  observed: "dim",
  created: "green",
  updated: "yellow",
  deleted: "red",
};

export function episodeLines(episodes: readonly Episode[], view: ViewOptions): Line[] {
  const row = (episode: Episode) => {
    const { openedAt, closedAt, closedInGap, ending, cluster, application, resource, status, users, gap } = episode;
    const differences = [...episode.earlier, ...episode.differences];
    return {
      OPENED: timeCell(openedAt, gap),
      LASTED: `${closedInGap === null ? "" : "≤"}${lasted(openedAt, closedAt, view)}`,
      ENDING: closedAt === null ? toned("red", "open") : (ending ?? "-"),
      CLUSTER: cluster,
      APPLICATION: application,
      RESOURCE: describeResource(resource),
      STATUS: statusSpan(status),
      BY: distinct(users.length > 0 ? users : [episode.manager, ...differences.map(({ manager }) => manager)]),
      ...(!view.wide && { FIELDS: firstPath([...new Set(differences.map(({ path }) => path))]) }),
    };
  };
  const details = ({ differences, earlier, reason }: Episode): Line[] => [
    ...(differences.length > 0
      ? differences.flatMap((difference) => differenceLines(difference, view))
      : prose(reason, view.width, "", "dim")),
    ...earlier.toReversed().flatMap((difference) => {
      const [heading = [], ...rest] = differenceLines(difference, view);
      return [[...heading, dim(`  until ${formatTime(difference.until)}`)], ...rest];
    }),
  ];
  const endedUnseen = episodes.some(({ closedInGap }) => closedInGap !== null);
  return [
    ...table(episodes, row, view.wide ? details : undefined),
    ...gapFootnote(episodes),
    ...(endedUnseen ? [[dim("≤ It ended at some time in a blind period.")]] : []),
  ];
}

export function changeLines(changes: readonly Change[], view: ViewOptions): Line[] {
  const row = ({ at, gap, cluster, applications, left = [], resource, change, user, manager, fields }: Change) => ({
    TIME: timeCell(at, gap),
    CLUSTER: cluster,
    APPLICATION: distinct([...applications, ...left]),
    RESOURCE: describeResource(resource),
    CHANGE: toned(CHANGE_TONES[change], change === "observed" ? "left the application" : change),
    BY: user ?? manager ?? "-",
    ...(!view.wide && { FIELDS: firstPath(fields.map(({ path }) => path)) }),
  });
  const details = ({ fields, truncated }: Change): Line[] => [
    ...fieldLines(fields, view),
    ...(truncated ? [[dim("… cut short; `show APPLICATION kind/name --since TIME` has the whole")]] : []),
  ];
  return [...table(changes, row, view.wide ? details : undefined), ...gapFootnote(changes)];
}

export function versionLines(versions: readonly ResourceVersion[]): Line[] {
  const rows = table(versions, ({ at, gap, change, manager, user }) => ({
    // To the millisecond, so that --at and --since can name each version.
    TIME: gap === null ? at : `${at}*`,
    CHANGE: toned(CHANGE_TONES[change], change),
    MANAGER: manager ?? "-",
    USER: user ?? "-",
  }));
  return [...rows, ...gapFootnote(versions)];
}

export function deployLines(deploys: readonly Deploy[], view: ViewOptions): Line[] {
  const row = ({ at, gap, cluster, application, from, to, resources, user, commit }: Deploy) => ({
    TIME: timeCell(at, gap),
    CLUSTER: cluster,
    APPLICATION: application,
    FROM: from === null ? "-" : shortRevision(from),
    TO: shortRevision(to),
    OBJECTS: String(resources.length),
    BY: user ?? "-",
    COMMIT: commit ? `${commit.author}: ${view.wide ? commit.subject : shorten(commit.subject, LONGEST_SUBJECT)}` : "-",
  });
  const details = ({ resources }: Deploy): Line[] => resources.map((resource) => [describeResource(resource)]);
  return [...table(deploys, row, view.wide ? details : undefined), ...gapFootnote(deploys)];
}

export function conflictLines(conflicts: readonly Conflict[], view: ViewOptions): Line[] {
  return table(conflicts, ({ startedAt, endedAt, rounds, cluster, application, resource, path, managers }) => ({
    STARTED: formatTime(startedAt),
    LASTED: endedAt ? lasted(startedAt, endedAt, view) : toned("red", `${lasted(startedAt, null, view)} so far`),
    ROUNDS: String(rounds),
    CLUSTER: cluster,
    APPLICATION: application,
    RESOURCE: describeResource(resource),
    FIELD: path,
    MANAGERS: managers.join(","),
  }));
}

export function gapLines(gaps: readonly Gap[], view: ViewOptions): Line[] {
  return table(gaps, ({ startedAt, endedAt, cluster, reason }) => ({
    STARTED: formatTime(startedAt),
    ENDED: endedAt === null ? toned("red", "still blind") : formatTime(endedAt),
    LASTED: lasted(startedAt, endedAt, view),
    CLUSTER: cluster,
    REASON: reason,
  }));
}

/** Each cluster's totals, with its unwatched periods below. */
export function coverageLines(coverages: readonly Coverage[]): Line[] {
  const row = ({ cluster, since, until, watchedSeconds, unwatchedSeconds }: Coverage) => ({
    CLUSTER: cluster,
    FROM: formatTime(since),
    TO: formatTime(until),
    WATCHED: formatDuration(watchedSeconds * 1000),
    UNWATCHED: unwatchedSeconds === 0 ? "-" : toned("red", formatDuration(unwatchedSeconds * 1000)),
  });
  return table(coverages, row, ({ unwatched }) =>
    unwatched.map(({ startedAt, endedAt, reason }) => [
      `${formatTime(startedAt)} to ${endedAt === null ? "now" : formatTime(endedAt)}: ${reason}`,
    ]),
  );
}

export function fieldLines(fields: readonly FieldChange[], view: ViewOptions): Line[] {
  return fields.flatMap(({ path, from, to }) => [
    [bold(path)],
    ...indent(2, valueLines(from, to, ["before", "after"], view.wide)),
  ]);
}

function lasted(start: string, end: string | null, view: ViewOptions): string {
  return formatDuration((end === null ? view.now : Date.parse(end)) - Date.parse(start));
}

function timeCell(time: string, gap: string | null): Span {
  return `${formatTime(time)}${gap === null ? "" : "*"}`;
}

function gapFootnote(items: readonly { readonly gap: string | null }[]): Line[] {
  if (items.every(({ gap }) => gap === null)) return [];
  return [[dim("* Found then, on regaining sight. It came about in the blind period before (history --gaps).")]];
}

function distinct(names: readonly (string | undefined)[]): string {
  return [...new Set(names)].filter(Boolean).join(",") || "-";
}

/** One field stands for all. Metadata is the last choice, as controllers' bookkeeping there follows most changes. */
function firstPath(paths: readonly string[]): string {
  const first = paths.find((path) => !path.startsWith("metadata.")) ?? paths[0] ?? "";
  return paths.length > 1 ? `${first} +${paths.length - 1}` : first;
}
