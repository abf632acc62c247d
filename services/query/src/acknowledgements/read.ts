import type { Acknowledgement, AcknowledgementChanged, Page } from "@driftline/api";
import { type EpisodeStatement, isoTime, parseStatement } from "@driftline/history";
import { notFound } from "@driftline/service";
import { type Expression, type SqlBool, sql } from "kysely";
import { type ApplicationsFilter, inApplications } from "../read/filters.ts";
import { byTimeAndId, olderThanCursor, type Paging, pageOf } from "../read/paging.ts";
import type { Reader } from "../read/reader.ts";
import { type Database, isAnyOf } from "../store/database.ts";
import { type Lapse, lapseOf } from "./lapse.ts";

/** The `body` of a row: what its events say, but for the id. */
export type AcknowledgementBody = Omit<AcknowledgementChanged, "acknowledgement">;

export interface StoredAcknowledgement {
  readonly id: number;
  readonly at: number;
  readonly body: AcknowledgementBody;
  /** The latest entry on its episode, if that is not the one in its row. */
  readonly laterEntry: number | undefined;
  /** Set if it has lapsed, and its row does not say so yet. */
  readonly lapse: Lapse | undefined;
}

export const IS_OPEN = sql<SqlBool>`ended_at is null`;

const LATEST_ENTRY = sql`(select entry from episodes where id = acknowledgements.episode and ordinal = 0)`;

/** Holds for an open row whose time has come, or whose episode has moved on. */
export function mayHaveLapsed(now: number): Expression<SqlBool> {
  return sql<SqlBool>`(${IS_OPEN} and (until <= ${now} or entry < ${LATEST_ENTRY}))`;
}

/** Newest first. A lapse is worked out here, so that an answer is right before the row is brought up to date. */
export async function loadAcknowledgements(
  db: Database,
  now: number,
  where: Expression<SqlBool>,
  limit: number | null = null,
): Promise<StoredAcknowledgement[]> {
  const states = sql<{ id: number; at: number; body: string }[] | null>`(
    select json_agg(json_build_object('id', e.id, 'at', e.at, 'body', e.body) order by e.id) from entries e
    where e.subject = 'e' || acknowledgements.episode and e.id >= acknowledgements.entry and ${mayHaveLapsed(now)})`;
  const rows = await db
    .selectFrom("acknowledgements")
    .select(["id", "at", "until", "ended_at", "body", states.as("states")])
    .where(where)
    .orderBy("at", "desc")
    .orderBy("id", "desc")
    .limit(limit)
    .execute();
  return rows.map(({ id, at, until, ended_at, body, states }) => {
    const episode = (states ?? []).map((state) => ({
      // The collector's clock may be behind this one.
      at: Math.max(state.at, at),
      statement: parseStatement<EpisodeStatement>(state.body),
    }));
    const lapse = ended_at === null ? lapseOf(until, episode, now) : undefined;
    return { id, at, body: JSON.parse(body), laterEntry: states?.at(-1)?.id, lapse };
  });
}

function present({ id, body, lapse }: StoredAcknowledgement): Acknowledgement {
  const { cause: _cause, severity: _severity, labels: _labels, ...fields } = body;
  return { id: String(id), ...fields, ...(lapse && { endedAt: isoTime(lapse.at), ending: lapse.ending }) };
}

/** The acknowledgements in force, by episode: of these episodes, or of all. */
export async function acknowledgementsInForce(
  { db, now }: Pick<Reader, "db" | "now">,
  episodes?: readonly number[],
): Promise<ReadonlyMap<string, Acknowledgement>> {
  if (episodes?.length === 0) return new Map();
  const where = episodes ? sql<SqlBool>`${IS_OPEN} and ${isAnyOf("episode", episodes)}` : IS_OPEN;
  const stored = await loadAcknowledgements(db, now, where);
  return new Map(stored.filter(({ lapse }) => !lapse).map((one) => [one.body.episode, present(one)]));
}

export interface AcknowledgementFilter extends ApplicationsFilter {
  readonly episode?: number | undefined;
  readonly open?: boolean | undefined;
}

export async function listAcknowledgements(
  reader: Reader,
  query: AcknowledgementFilter & Paging,
): Promise<Page<Acknowledgement>> {
  const { db, now } = reader;
  const { episode, open } = query;
  const conditions = [await inApplications(reader, query), olderThanCursor(query, "at", "id")];
  if (episode !== undefined) conditions.push(sql`episode = ${episode}`);
  if (open !== undefined) {
    const lapsed = (await loadAcknowledgements(db, now, mayHaveLapsed(now))).flatMap(({ id, lapse }) =>
      lapse ? id : [],
    );
    const inForce = lapsed.length === 0 ? IS_OPEN : sql`${IS_OPEN} and not ${isAnyOf("id", lapsed)}`;
    conditions.push(sql`(${inForce}) = ${open}`);
  }
  const rows = await loadAcknowledgements(db, now, sql`${sql.join(conditions, sql` and `)}`, query.limit + 1);
  const { items, next } = pageOf(rows, query, byTimeAndId);
  return { items: items.map(present), next };
}

export async function readAcknowledgement(reader: Reader, id: number): Promise<Acknowledgement> {
  const [stored] = await loadAcknowledgements(reader.db, reader.now, sql`id = ${id}`);
  if (stored === undefined || !reader.viewer.seesApplication(stored.body.cluster, stored.body.application))
    throw notFound("such acknowledgement");
  return present(stored);
}
