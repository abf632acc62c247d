import type { Conflict, Page } from "@driftline/api";
import { type ConflictStatement, presentConflict } from "@driftline/history";
import { sql } from "kysely";
import { allOf, inApplications } from "./filters.ts";
import { newestPage } from "./newest.ts";
import { requireOrdered } from "./paging.ts";
import type { Query, Reader } from "./reader.ts";

export async function listConflicts(reader: Reader, query: Query<"listConflicts">): Promise<Page<Conflict>> {
  requireOrdered(query);
  const endsFrom = query.overlap ? query.since : undefined;
  const wanted = [await inApplications(reader, endsFrom === undefined ? query : { ...query, since: undefined })];
  if (endsFrom !== undefined) wanted.push(sql`(ended_at is null or ended_at >= ${endsFrom})`);
  if (query.open !== undefined) wanted.push(query.open ? sql`ended_at is null` : sql`ended_at is not null`);
  const { items, next } = await newestPage<ConflictStatement>(reader.db, "conflicts", [allOf(wanted)], query);
  return { items: items.map(presentConflict), next };
}
