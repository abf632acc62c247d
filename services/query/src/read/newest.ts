import type { Page } from "@driftline/api";
import { parseStatement, type Statement } from "@driftline/history";
import { type Expression, type SqlBool, sql } from "kysely";
import type { Database } from "../store/database.ts";
import { byTimeAndId, olderThanCursor, type Paging, pageOf } from "./paging.ts";

/** The lists that run from the newest to the oldest, each with the columns of a row's time, id and latest entry. */
const LISTS = {
  changes: ["at", "id", "id"],
  conflicts: ["at", "id", "entry"],
  deploys: ["at", "entry", "entry"],
  episodes: ["at", "id", "entry"],
  gaps: ["started_at", "id", "entry"],
} as const;

type Conditions = readonly Expression<SqlBool>[];

/**
 * One more than a page of the rows that meet any of the conditions, newest first and joined to their entries. Each
 * condition has a scan of its own, since joined by `or` they would lose the order of their index.
 */
export function newestRows(db: Database, table: keyof typeof LISTS, conditions: Conditions, paging: Paging) {
  const [at, id, entry] = LISTS[table];
  const newest = sql`order by at desc, id desc limit ${paging.limit + 1}`;
  const scans = conditions.map(
    (condition) => sql`(
      select distinct on (at, id) ${sql.ref(at)} as at, ${sql.ref(id)} as id, ${sql.ref(entry)} as entry
      from ${sql.table(table)} where ${condition} and ${olderThanCursor(paging, at, id)} ${newest})`,
  );
  const all = sql.join(scans, sql` union `);
  return db
    .selectFrom(sql<{ at: number; id: number; entry: number }>`(select * from (${all}) scanned ${newest})`.as("page"))
    .innerJoin("entries", "entries.id", "page.entry")
    .select(["page.id", "page.at", "body"])
    .orderBy("page.at", "desc")
    .orderBy("page.id", "desc");
}

/** A page of what the entries of those rows state. */
export async function newestPage<Stated extends Statement>(
  db: Database,
  table: keyof typeof LISTS,
  conditions: Conditions,
  paging: Paging,
): Promise<Page<Stated>> {
  const { items, next } = pageOf(await newestRows(db, table, conditions, paging).execute(), paging, byTimeAndId);
  return { items: items.map(({ body }) => parseStatement<Stated>(body)), next };
}
