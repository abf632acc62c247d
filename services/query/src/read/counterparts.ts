import type { Counterpart, Page } from "@driftline/api";
import { diffCounterparts } from "@driftline/diff";
import { objectSubject } from "@driftline/history";
import { kindKey, type ResourceRef, resourceKey } from "@driftline/model";
import { Refusal } from "@driftline/service";
import { isAnyOf } from "../store/database.ts";
import { loadSnapshots } from "../store/snapshots.ts";
import { readReport } from "./applications.ts";
import { byText, pageOf, readCursor } from "./paging.ts";
import type { Params, Query, Reader } from "./reader.ts";

interface LiveObject {
  readonly resource: ResourceRef;
  readonly snapshot: string;
}

interface Pair {
  readonly resource: ResourceRef;
  readonly left?: LiveObject | undefined;
  readonly right?: LiveObject | undefined;
}

export async function listCounterparts(
  reader: Reader,
  query: Query<"compareApplications">,
  one: Params<"compareApplications">,
): Promise<Page<Counterpart>> {
  const other = { cluster: query.cluster ?? one.cluster, application: query.application ?? one.application };
  const pairs = pairUp(await liveObjectsOf(reader, one), await liveObjectsOf(reader, other));
  const [after = ""] = readCursor(query, byText) ?? [];
  const keyOf = ({ resource }: Pair): string => resourceKey(resource);
  const later = pairs.filter((pair) => keyOf(pair) > after).sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const { items, next } = pageOf(later, query, (pair) => [keyOf(pair)]);
  const hashes = items.flatMap(({ left, right }) => (left && right ? [left.snapshot, right.snapshot] : []));
  const objects = await loadSnapshots(reader.db, hashes);
  const present = ({ resource, left, right }: Pair): Counterpart => {
    if (!left || !right) return { resource, presence: left ? "left" : "right", fields: [] };
    const [from, to] = [objects.get(left.snapshot), objects.get(right.snapshot)];
    return { resource, presence: "both", fields: from && to ? diffCounterparts(from, to) : [] };
  };
  return { items: items.map(present), next };
}

/** What an application has in its cluster, less what is derived. */
async function liveObjectsOf(reader: Reader, { cluster, application }: Params<"getReport">): Promise<LiveObject[]> {
  const report = await readReport(reader, {}, { cluster, application });
  // What is stored of it may be out of date, and a comparison that says nothing would pass for agreement.
  if (!report.judged)
    throw new Refusal(409, `${application} on ${cluster} cannot be compared now: ${report.problems[0]}`);
  const resources = new Map(
    report.resources
      .filter(({ status }) => status !== "Derived")
      .map(({ group, kind, namespace, name }) => ({ group, kind, namespace, name }))
      .map((resource) => [objectSubject(cluster, resource), resource]),
  );
  const rows = await reader.db
    .selectFrom("heads")
    .innerJoin("entries", "entries.id", "heads.entry")
    .select(["heads.subject", "snapshot"])
    .where(isAnyOf("heads.subject", [...resources.keys()]))
    .execute();
  return rows.flatMap(({ subject, snapshot }) => {
    const resource = resources.get(subject);
    return resource && snapshot !== null ? [{ resource, snapshot }] : [];
  });
}

/** By kind and name. The namespace counts too where an application has that name in several. */
function pairUp(lefts: readonly LiveObject[], rights: readonly LiveObject[]): Pair[] {
  const nameOf = ({ resource }: LiveObject): string => `${kindKey(resource)}/${resource.name}`;
  const repeated = new Set<string>();
  for (const side of [lefts, rights]) {
    const seen = new Set<string>();
    for (const name of side.map(nameOf)) (seen.has(name) ? repeated : seen).add(name);
  }
  const keyOf = (object: LiveObject): string =>
    repeated.has(nameOf(object)) ? resourceKey(object.resource) : nameOf(object);
  const pairs = new Map<string, Pair>(lefts.map((left) => [keyOf(left), { resource: left.resource, left }]));
  for (const right of rights) pairs.set(keyOf(right), { resource: right.resource, ...pairs.get(keyOf(right)), right });
  return [...pairs.values()];
}
