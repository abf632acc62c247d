import type { Episode, Page } from "@driftline/api";
import {
  type EpisodeStatement,
  numberedSubject,
  parseStatement,
  presentEpisode,
  searchKey,
  versionsOf,
} from "@driftline/history";
import { notFound } from "@driftline/service";
import { type Expression, type SqlBool, sql } from "kysely";
import { acknowledgementsInForce } from "../acknowledgements/read.ts";
import { isAnyOf } from "../store/database.ts";
import { loadAuthors } from "./authors.ts";
import { loadPasts, NO_PAST } from "./earlier.ts";
import { allOf, type Filter, graded, matching, writtenBy } from "./filters.ts";
import { entriesAsOf } from "./latest.ts";
import { newestPage } from "./newest.ts";
import type { Paging } from "./paging.ts";
import type { Query, Reader } from "./reader.ts";

export async function matchingEpisodes(reader: Reader, filter: Filter): Promise<Expression<SqlBool>> {
  const { open, status, group } = filter;
  const conditions = [await matching(reader, "episodes", filter), await everWrittenBy(reader, filter), graded(filter)];
  if (open !== undefined) conditions.push(open ? sql`closed_at is null` : sql`closed_at is not null`);
  if (status !== undefined) conditions.push(sql`status = ${status}`);
  if (group !== undefined)
    conditions.push(sql`(drift_group = ${searchKey(group)} or field_group = ${searchKey(group)})`);
  return allOf(conditions);
}

/** An episode is found by who made its differences, also those that it has no longer. */
async function everWrittenBy(reader: Reader, filter: Filter): Promise<Expression<SqlBool>> {
  const present = await writtenBy(reader, "episodes", filter);
  if (filter.manager === undefined && filter.user === undefined) return present;
  const { ids } = await reader.db
    .selectFrom("earlier_differences")
    .select(sql<number[] | null>`json_agg(distinct episode)`.as("ids"))
    .where(await writtenBy(reader, "earlier_differences", filter))
    .executeTakeFirstOrThrow();
  return ids === null ? present : sql<SqlBool>`(${present} or ${isAnyOf("id", ids)})`;
}

export async function listEpisodes(reader: Reader, query: Query<"listDrifts">): Promise<Page<Episode>> {
  const { overlap, since } = query;
  const conditions = [await matchingEpisodes(reader, query)];
  if (overlap && since !== undefined) {
    const openThen = sql<SqlBool>`id = any (array(
      select id from episodes where closed_at is null and at < ${since}
      union all
      select id from episodes
      where closed_at is not null and ordinal = 0 and int8range(at, closed_at, '[]') @> ${since}::bigint))`;
    conditions.push(
      allOf([openThen, await matchingEpisodes(reader, { ...query, since: undefined, until: undefined })]),
    );
  }
  return loadEpisodes(reader, conditions, query);
}

export async function readEpisode(reader: Reader, id: number): Promise<Episode> {
  const wanted = sql<SqlBool>`id = ${id} and ${await matching(reader, "episodes", {})}`;
  const { items } = await loadEpisodes(reader, [wanted], { limit: 1 });
  if (items[0] === undefined) throw notFound("such episode");
  return items[0];
}

/** Episodes as they were at those times, with whole values and the names that are known by now. */
export async function readEpisodeStates(
  { db }: Reader,
  wanted: readonly { readonly episode: string; readonly at: number }[],
): Promise<(Episode | undefined)[]> {
  const subjects = wanted.map(({ episode, at }) => ({ subject: numberedSubject("episode", Number(episode)), at }));
  const entries = await entriesAsOf(db, subjects);
  const states = entries.map(({ body }) => (body === null ? undefined : parseStatement<EpisodeStatement>(body)));
  const versions = states.flatMap((state) => (state ? versionsOf(state) : []));
  const authors = await loadAuthors(db, versions);
  return states.map((state) => state && presentEpisode(state, NO_PAST, authors));
}

async function loadEpisodes(
  reader: Reader,
  conditions: readonly Expression<SqlBool>[],
  paging: Paging,
): Promise<Page<Episode>> {
  const { db } = reader;
  const { items: episodes, next } = await newestPage<EpisodeStatement>(db, "episodes", conditions, paging);
  const ids = episodes.map(({ id }) => id);
  const pasts = await loadPasts(db, ids);
  const earlierVersions = [...pasts.values()].flatMap(({ entries, versions }) => [
    ...versions,
    ...entries.flatMap(({ statement }) => statement.versions),
  ]);
  const authors = await loadAuthors(db, [...episodes.flatMap(versionsOf), ...earlierVersions]);
  const acknowledged = await acknowledgementsInForce(
    reader,
    episodes.flatMap(({ id, closedAt }) => (closedAt === null ? id : [])),
  );
  const present = (episode: EpisodeStatement): Episode =>
    presentEpisode(episode, pasts.get(episode.id) ?? NO_PAST, authors, acknowledged.get(String(episode.id)));
  return { items: episodes.map(present), next };
}
