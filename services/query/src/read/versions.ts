import type { Moment, Page, ResourceDiff, ResourceState, ResourceVersion } from "@driftline/api";
import { diffSnapshots } from "@driftline/diff";
import {
  type Authors,
  END_OF_TIME,
  isoTime,
  type ObjectStatement,
  objectSubject,
  parseStatement,
} from "@driftline/history";
import type { FieldChange, KubeObject } from "@driftline/model";
import { badParameter, notFound } from "@driftline/service";
import type { Viewer } from "../access/viewer.ts";
import { loadSnapshots } from "../store/snapshots.ts";
import type { EntryRow } from "../store/tables.ts";
import { loadAuthors } from "./authors.ts";
import { byTimeAndId, olderThanCursor, type Paging, pageOf } from "./paging.ts";
import { type Params, type Query, type Reader, requireInWindow } from "./reader.ts";

type VersionRow = Pick<EntryRow, "id" | "at" | "body">;

/** The rows that the viewer may see, each with the version that it states. */
export async function visibleVersions<Row extends VersionRow>({ db, viewer }: Reader, rows: readonly Row[]) {
  const ids = rows.map(({ id }) => id);
  const authors = await loadAuthors(db, ids);
  return rows.flatMap((row) => {
    const version = presentVersion(viewer, row, authors);
    return version === undefined ? [] : [{ ...row, version }];
  });
}

function presentVersion(viewer: Viewer, { id, at, body }: VersionRow, authors: Authors): ResourceVersion | undefined {
  const { cluster, resource, change, hash, manager, gap, ...statement } = parseStatement<ObjectStatement>(body);
  const isVisible = (name: string): boolean => viewer.seesApplication(cluster, name);
  const [applications, left] = [statement.applications.filter(isVisible), statement.left?.filter(isVisible) ?? []];
  const author = authors.get(id);
  if (applications.length + left.length === 0 && !viewer.seesAllOf(cluster)) return undefined;
  return {
    id: String(id),
    cluster,
    resource,
    at: isoTime(at),
    change,
    hash,
    applications,
    left: left.length > 0 ? left : undefined,
    manager: manager ?? author?.manager ?? null,
    user: author?.user ?? null,
    gap: gap === undefined ? null : String(gap),
  };
}

function entriesOn({ db }: Reader, subject: string) {
  return db
    .selectFrom("entries")
    .select(["id", "at", "kind", "snapshot", "body"])
    .where("subject", "=", subject)
    .orderBy("at", "desc")
    .orderBy("id", "desc");
}

export async function listVersions(
  reader: Reader,
  paging: Paging,
  { cluster, ...resource }: Params<"listVersions">,
): Promise<Page<ResourceVersion>> {
  const rows = await entriesOn(reader, objectSubject(cluster, resource))
    .where("kind", "=", "object")
    .where(olderThanCursor(paging, "at", "id"))
    .limit(paging.limit + 1)
    .execute();
  const { items, next } = pageOf(rows, paging, byTimeAndId);
  const versions = (await visibleVersions(reader, items)).map(({ version }) => version);
  if (versions.length === 0 && paging.cursor === undefined) throw notFound("such tracked resource");
  return { items: versions, next };
}

/** With no moment, the latest. `parameter` is the one that gave the moment. */
async function findVersion(
  reader: Reader,
  subject: string,
  parameter: string,
  given: Moment | undefined,
): Promise<VersionRow | undefined> {
  await requireInWindow(reader, parameter, timeOf(given));
  const moment = given ?? { at: END_OF_TIME };
  const entries = entriesOn(reader, subject).limit(1);
  const versions = entries.where("kind", "=", "object");
  if ("version" in moment) return versions.where("id", "=", moment.version).executeTakeFirst();
  const latest = await entries.where("at", "<=", moment.at).executeTakeFirst();
  if (latest === undefined || latest.kind === "object") return latest;
  // It was no longer followed by then. Only a deletion is known to have held.
  const last = await versions.where("at", "<=", moment.at).executeTakeFirst();
  return last?.snapshot === null ? last : undefined;
}

async function stateOf(
  reader: Reader,
  row: VersionRow | undefined,
): Promise<(ResourceState & { readonly object: KubeObject | null }) | undefined> {
  const version = row && presentVersion(reader.viewer, row, await loadAuthors(reader.db, [row.id]));
  if (version === undefined) return undefined;
  if (version.hash === null) return { ...version, object: null };
  const object = (await loadSnapshots(reader.db, [version.hash])).get(version.hash);
  return object && { ...version, object };
}

function timeOf(moment: Moment | undefined): number | undefined {
  return moment && "at" in moment ? moment.at : undefined;
}

export async function readResource(
  reader: Reader,
  { at, version }: Query<"getResource">,
  { cluster, ...resource }: Params<"getResource">,
): Promise<ResourceState> {
  if (at !== undefined && version !== undefined) throw badParameter("version", "it cannot be given together with `at`");
  const moment = version !== undefined ? { version } : at !== undefined ? { at } : undefined;
  const state = await stateOf(reader, await findVersion(reader, objectSubject(cluster, resource), "at", moment));
  if (state === undefined) throw notFound("such tracked resource", at);
  return state;
}

/** With no `to`, it ends at the present; with no `from`, it starts at the last version with other content. */
export async function readDiff(
  reader: Reader,
  range: Query<"getDiff">,
  { cluster, ...resource }: Params<"getDiff">,
): Promise<ResourceDiff> {
  const subject = objectSubject(cluster, resource);
  const toRow = await findVersion(reader, subject, "to", range.to);
  const to = await stateOf(reader, toRow);
  if (toRow === undefined || to === undefined) throw notFound("such tracked resource", timeOf(range.to));
  const fromRow = range.from
    ? await findVersion(reader, subject, "from", range.from)
    : await entriesOn(reader, subject)
        .where("kind", "=", "object")
        .where("at", "<=", toRow.at)
        .where("id", "<", toRow.id)
        .where("snapshot", "is distinct from", to.hash)
        .limit(1)
        .executeTakeFirst();
  const from = await stateOf(reader, fromRow);
  if (from === undefined && range.from && "version" in range.from) throw notFound("such version to start from");
  return { from: from ?? null, to, fields: fieldsBetween(from?.object ?? null, to.object) };
}

/** What differs between two versions. Where the object exists in only one, that is one change, at the root. */
function fieldsBetween(from: KubeObject | null, to: KubeObject | null): FieldChange[] {
  if (from !== null && to !== null) return diffSnapshots(from, to);
  if (to !== null) return [{ pointer: "", path: "", change: "added", to }];
  return from === null ? [] : [{ pointer: "", path: "", change: "removed", from }];
}
