import type { Change, Conflict, Counterpart, Coverage, Deploy, Episode, ImageUse } from "@driftline/api";
import {
  type Difference,
  describeResource,
  type FieldChange,
  type Json,
  type ResourceRef,
  stringifyJson,
} from "@driftline/model";

type Cell = string | number | null | undefined;

/** How an item is laid out as a row of CSV: its cell under each heading. */
export type Columns<Item, Heading extends string = string> = Readonly<Record<Heading, (item: Item) => Cell>>;

/** A spreadsheet takes these for the start of a formula, also after white space, and in their full-width forms. */
const FORMULA = /^[\s\p{Cc}]*[=+\-@＝＋－＠]|^[\t\r\n]/u;

/** Every text is quoted, since a spreadsheet may split on `;` or a tab, and so find a formula within a bare cell. */
export function csvLine(cells: readonly Cell[]): string {
  const texts = cells.map((cell) =>
    typeof cell === "string" && cell !== ""
      ? `"${FORMULA.test(cell) ? "'" : ""}${cell.replaceAll('"', '""')}"`
      : (cell ?? ""),
  );
  return `${texts.join(",")}\r\n`;
}

/** A column for each of these fields, under its own name. */
function fields<Name extends string>(...names: Name[]): Columns<Record<Name, Cell>, Name> {
  const columns = names.map((name) => [name, (item: Record<Name, Cell>) => item[name]]);
  return Object.fromEntries(columns);
}

const RESOURCE: Columns<{ readonly resource: ResourceRef }, keyof ResourceRef> = {
  group: ({ resource }) => resource.group,
  kind: ({ resource }) => resource.kind,
  namespace: ({ resource }) => resource.namespace,
  name: ({ resource }) => resource.name,
};

function distinct(names: readonly (string | null | undefined)[]): string {
  return [...new Set(names)].filter(Boolean).join(", ");
}

function transition(path: string, from: Json | undefined, to: Json | undefined): string {
  const show = (value: Json | undefined): string => (value === undefined ? "(absent)" : stringifyJson(value));
  return `${path}: ${show(from)} -> ${show(to)}`;
}

function transitions(changes: readonly FieldChange[]): string {
  return changes.map(({ path, from, to }) => transition(path, from, to)).join(" | ");
}

function dated({ path, desired, live, since, until, user }: Difference & { readonly until?: string }): string {
  const facts = [since && `since ${since}`, until && `until ${until}`, user && `by ${user}`];
  return [transition(path, desired, live), ...facts.filter(Boolean)].join(" ");
}

export const EPISODE: Columns<Episode> = {
  ...fields("id", "cluster", "application"),
  ...RESOURCE,
  ...fields("status", "openedAt", "closedAt", "durationSeconds", "ending"),
  managers: ({ manager, earlier, differences }) =>
    distinct([manager, ...[...earlier, ...differences].map(({ manager }) => manager)]),
  users: ({ users }) => distinct(users),
  ...fields("gap"),
  differences: ({ differences }) =>
    differences.map(({ path, desired, live }) => transition(path, desired, live)).join(" | "),
  ...fields("cause", "severity", "closedInGap"),
  timeline: ({ earlier, differences }) => [...earlier, ...differences].map(dated).join(" | "),
};

export const CHANGE: Columns<Change> = {
  ...fields("id", "at", "cluster"),
  applications: ({ applications }) => distinct(applications),
  ...RESOURCE,
  ...fields("change", "manager", "user", "gap"),
  fields: (change) => transitions(change.fields),
  truncated: ({ truncated }) => (truncated ? "true" : null),
  left: ({ left = [] }) => distinct(left),
};

export const DEPLOY: Columns<Deploy> = {
  ...fields("id", "at", "cluster", "application", "from", "to"),
  author: ({ commit }) => commit?.author,
  subject: ({ commit }) => commit?.subject,
  ...fields("user", "gap"),
  resources: ({ resources }) => distinct(resources.map(describeResource)),
};

export const CONFLICT: Columns<Conflict> = {
  ...fields("id", "cluster", "application"),
  ...RESOURCE,
  ...fields("path"),
  managers: ({ managers }) => distinct(managers),
  ...fields("rounds", "startedAt", "endedAt"),
};

export const COVERAGE: Columns<Coverage> = {
  ...fields("cluster", "since", "until", "watchedSeconds", "unwatchedSeconds"),
  unwatched: ({ unwatched, until }) =>
    unwatched.map(({ startedAt, endedAt, reason }) => `${startedAt} to ${endedAt ?? until}: ${reason}`).join(" | "),
};

export const COUNTERPART: Columns<Counterpart> = {
  ...RESOURCE,
  ...fields("presence"),
  fields: (counterpart) => transitions(counterpart.fields),
};

export const IMAGE_USE: Columns<ImageUse> = { ...fields("image", "cluster", "application"), ...RESOURCE };
