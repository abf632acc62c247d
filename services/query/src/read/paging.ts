import type { Page } from "@driftline/api";
import { badParameter } from "@driftline/service";
import { type Expression, type SqlBool, sql } from "kysely";
import * as z from "zod";

export interface Paging {
  readonly limit: number;
  readonly cursor?: string | undefined;
}

type Key = readonly (string | number)[];

export const textKey = z.string().refine((text) => !text.includes("\0"));
export const byText = z.tuple([textKey]);
const timeAndId = z.tuple([z.int(), z.int()]);

/** The sort key of the last item of the page before, if there was one. */
export function readCursor<Shape extends Key>({ cursor }: Paging, shape: z.ZodType<Shape>): Shape | undefined {
  if (cursor === undefined) return undefined;
  try {
    return shape.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw badParameter("cursor", "it is not the `next` of a page of this list");
  }
}

/** Takes the rows of a query that asked for one more than the limit, to learn whether there is a next page. */
export function pageOf<Row>(rows: readonly Row[], { limit }: Paging, keyOf: (row: Row) => Key): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  const next = last === undefined ? null : Buffer.from(JSON.stringify(keyOf(last))).toString("base64url");
  return { items: rows.slice(0, limit), next };
}

/** For a list that runs from the newest to the oldest: the rows that come after the cursor. */
export function olderThanCursor(paging: Paging, timeColumn: string, idColumn: string): Expression<SqlBool> {
  const cursor = readCursor(paging, timeAndId);
  if (cursor === undefined) return sql<SqlBool>`true`;
  return sql<SqlBool>`(${sql.ref(timeColumn)}, ${sql.ref(idColumn)}) < (${cursor[0]}::bigint, ${cursor[1]}::bigint)`;
}

export function byTimeAndId({ at, id }: { readonly at: number; readonly id: number }): Key {
  return [at, id];
}

export function requireOrdered({ since, until }: { readonly since?: number; readonly until?: number }): void {
  if (since !== undefined && until !== undefined && since > until)
    throw badParameter("since", "it is later than `until`");
}

/** The items of every page of a list. */
export async function allPages<Item>(list: (paging: Paging) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await list({ limit: 1_000, cursor });
    items.push(...page.items);
    cursor = page.next ?? undefined;
  } while (cursor !== undefined);
  return items;
}
