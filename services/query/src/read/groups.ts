import type { DriftGroup, Page } from "@driftline/api";
import { type EpisodeStatement, fieldGroupOf, fieldOf, groupOf, isoTime, parseStatement } from "@driftline/history";
import { type Cause, highestSeverity, overallCause, type Severity } from "@driftline/model";
import { notFound } from "@driftline/service";
import { sql } from "kysely";
import * as z from "zod";
import { matchingEpisodes } from "./episodes.ts";
import type { Filter } from "./filters.ts";
import { pageOf, readCursor, textKey } from "./paging.ts";
import type { Query, Reader } from "./reader.ts";

const MEMBERS = 20;
const byCountAndId = z.tuple([z.int(), textKey]);

interface GroupRow {
  readonly id: string;
  readonly count: number;
  readonly applications: number;
  readonly clusters: string[];
  readonly causes: Cause[];
  readonly severities: Severity[];
  readonly since: number;
  readonly members: string[];
}

/** The most widespread come first. */
export async function listGroups(
  reader: Reader,
  query: Query<"listDriftGroups"> & Pick<Filter, "group">,
): Promise<Page<DriftGroup>> {
  const after = readCursor(query, byCountAndId);
  const group = sql.ref(query.by === "field" ? "field_group" : "drift_group");
  const { rows } = await sql<GroupRow>`
    with page as (
      select ${group} as id, count(*) as count, min(at) as since, count(distinct cluster || '/' || application) as applications,
             json_agg(distinct cluster) as clusters, json_agg(distinct group_cause) as causes,
             json_agg(distinct group_severity) as severities, (array_agg(entry order by at, id))[1:${sql.lit(MEMBERS)}] as members
      from episodes
      where ${group} is not null and ${await matchingEpisodes(reader, query)}
        and ${query.group === undefined ? sql`true` : sql`${group} = ${query.group}`}
      group by ${group}
      having ${after ? sql`(count(*), ${group}) < (${after[0]}::bigint, ${after[1]})` : sql`true`}
      order by count desc, ${group} desc
      limit ${query.limit + 1}
    )
    select id, count, since, applications, clusters, causes, severities,
           (select json_agg((select body from entries where id = member)) from unnest(members) member) as members
    from page
    order by count desc, id desc`.execute(reader.db);
  const { items, next } = pageOf(rows, query, ({ count, id }) => [count, id]);
  return { items: items.flatMap((row) => present(row, query.by === "field")), next };
}

/** An id does not say how its group was made, so both ways are tried. */
export async function readGroup(reader: Reader, id: string): Promise<DriftGroup> {
  for (const by of ["manager", "field"] as const) {
    const [group] = (await listGroups(reader, { group: id, by, limit: 1 })).items;
    if (group !== undefined) return group;
  }
  throw notFound("such group of open drift");
}

function present(
  { id, count, applications, clusters, causes, severities, since, members }: GroupRow,
  byField: boolean,
): DriftGroup[] {
  const episodes = members.map((body) => parseStatement<EpisodeStatement>(body));
  const [first] = episodes;
  if (first === undefined) return [];
  const shared = first.differences.find((difference) => (byField ? fieldGroupOf : groupOf)(first, difference) === id);
  return [
    {
      id,
      group: first.resource.group,
      kind: first.resource.kind,
      status: first.status,
      path: shared === undefined ? null : byField ? fieldOf(shared) : shared.path,
      manager: byField ? null : (shared?.manager ?? null),
      cause: overallCause(causes) ?? null,
      severity: highestSeverity(severities) ?? null,
      count,
      applications,
      clusters,
      since: isoTime(since),
      members: episodes.map(({ id, cluster, application, resource, openedAt }) => ({
        id: String(id),
        cluster,
        application,
        resource,
        openedAt: isoTime(openedAt),
      })),
    },
  ];
}
