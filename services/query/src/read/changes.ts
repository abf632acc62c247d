import type { Change, Page, ResourceVersion } from "@driftline/api";
import { diffSnapshots } from "@driftline/diff";
import { CATCHING_UP_MS, clipValues, END_OF_TIME } from "@driftline/history";
import type { KubeObject } from "@driftline/model";
import { isPerson } from "@driftline/ownership";
import { type Expression, type SqlBool, sql } from "kysely";
import { isOneOf } from "../store/database.ts";
import { loadSnapshots } from "../store/snapshots.ts";
import { allOf, matching, writtenBy } from "./filters.ts";
import { knownNames } from "./known-names.ts";
import { newestRows } from "./newest.ts";
import { byTimeAndId, pageOf } from "./paging.ts";
import type { Query, Reader } from "./reader.ts";
import { visibleVersions } from "./versions.ts";

const MAX_FIELDS = 50;
/** A list does not compare larger objects, and holds only so many at a time. */
const MAX_COMPARED_SIZE = 512 * 1024;
const COMPARED_AT_ONCE = 100;

const IN_OPEN_EPISODE = sql<SqlBool>`exists (
  select from episodes drift
  where drift.closed_at is null and drift.at <= changes.at
    and (drift.cluster, drift.application, drift.kind, drift.namespace, drift.name)
      = (changes.cluster, changes.application, changes.kind, changes.namespace, changes.name))`;

export async function listChanges(reader: Reader, query: Query<"listChanges">): Promise<Page<Change>> {
  const { db } = reader;
  const previous = sql<string | null>`(
    select snapshot from entries earlier
    where earlier.subject = entries.subject and (earlier.at, earlier.id) < (entries.at, entries.id)
    order by earlier.at desc, earlier.id desc limit 1)`;
  const newest = newestRows(db, "changes", await conditionsOf(reader, query), query);
  const rows = await newest.select(previous.as("previous")).execute();

  const { items, next } = pageOf(rows, query, byTimeAndId);
  const versions = await visibleVersions(reader, items);
  const changes: Change[] = [];
  for (let start = 0; start < versions.length; start += COMPARED_AT_ONCE) {
    const some = versions.slice(start, start + COMPARED_AT_ONCE);
    const hashes = some.flatMap(({ version, previous }) => (version.hash && previous ? [version.hash, previous] : []));
    const snapshots = await loadSnapshots(db, hashes, MAX_COMPARED_SIZE);
    for (const { version, previous } of some) {
      changes.push(withFields(version, snapshots.get(previous ?? ""), snapshots.get(version.hash ?? "")));
    }
  }
  return { items: changes, next };
}

async function conditionsOf(reader: Reader, filter: Query<"listChanges">): Promise<Expression<SqlBool>[]> {
  const { open, overlap, since = 0, until } = filter;
  const shared = allOf([
    await writtenBy(reader, "changes", filter),
    await byPeople(reader, filter.people),
    ...(open === undefined ? [] : [open ? IN_OPEN_EPISODE : sql<SqlBool>`not ${IN_OPEN_EPISODE}`]),
  ]);
  const inPeriod = allOf([await matching(reader, "changes", filter), shared]);
  if (!overlap || until === undefined) return [inPeriod];
  // A change that was found after a gap may have been made at any time in it.
  const foundLater = sql<SqlBool>`id = any (array(
    select found.id from gaps, lateral (
      select id from changes
      where cluster = gaps.cluster and at > ${until} and at <= coalesce(gaps.ended_at + ${CATCHING_UP_MS}, ${END_OF_TIME})
        and (select strpos(body, '"gap":' || gaps.id) from entries where id = changes.id) > 0
      offset 0) found
    where started_at <= ${until} and (ended_at is null or ended_at >= ${Math.max(since, until - CATCHING_UP_MS)})))`;
  return [
    inPeriod,
    allOf([foundLater, await matching(reader, "changes", { ...filter, since: undefined, until: undefined }), shared]),
  ];
}

/** Where the fold could not tell a write's role, its manager's name does. A write with neither may be a person's. */
async function byPeople({ db }: Reader, wanted: boolean | undefined): Promise<Expression<SqlBool>> {
  if (wanted === undefined) return sql`true`;
  const people = (await knownNames(db, "changes", "manager")).filter(isPerson);
  return sql`coalesce(by_person, manager is null or ${isOneOf("manager", people)}) = ${wanted}`;
}

function withFields(version: ResourceVersion, from: KubeObject | undefined, to: KubeObject | undefined): Change {
  if (version.change !== "updated") return { ...version, fields: [] };
  if (from === undefined || to === undefined) return { ...version, fields: [], truncated: true };
  const { items, truncated } = clipValues(diffSnapshots(from, to), MAX_FIELDS, ["from", "to"]);
  return { ...version, fields: items, ...(truncated && { truncated }) };
}
