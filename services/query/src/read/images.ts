import type { ImageUse, Page } from "@driftline/api";
import { END_OF_TIME, IDS_PER_PARTITION, type ObjectStatement, parseStatement } from "@driftline/history";
import { sql } from "kysely";
import * as z from "zod";
import type { Viewer } from "../access/viewer.ts";
import { allOf } from "./filters.ts";
import { labelMatcher } from "./labels.ts";
import { pageOf, readCursor, textKey } from "./paging.ts";
import { type Query, type Reader, requireCluster, requireInWindow } from "./reader.ts";

interface Use {
  readonly key: string;
  readonly image: string;
  /** The entry on the object at the time that is asked for. */
  readonly body: string;
}

/** A key of theirs may be called `image`, but they run nothing. */
const IDLE_KINDS = new Set(["ConfigMap", "Secret", "CustomResourceDefinition"]);
const LEAST_CHUNK = 200;

/** An object is listed once for each of its applications. */
const byKeyAndApplication = z.tuple([textKey, z.string()]);

export async function listImages(reader: Reader, query: Query<"listImages">): Promise<Page<ImageUse>> {
  await requireInWindow(reader, "at", query.at);
  const isSelected = await labelMatcher(reader.db, query.labelSelector);
  const [afterKey = "", afterApplication = ""] = readCursor(query, byKeyAndApplication) ?? [];
  const found: { readonly key: string; readonly item: ImageUse }[] = [];
  for await (const use of usesFrom(reader, query, afterKey)) {
    const isLater = ({ application }: ImageUse): boolean =>
      use.key !== afterKey || (application ?? "") > afterApplication;
    const items = visibleItems(use, reader.viewer).filter((item) => isLater(item) && isSelected(item));
    found.push(...items.map((item) => ({ key: use.key, item })));
    if (found.length > query.limit) break;
  }
  const { items, next } = pageOf(found, query, ({ key, item }) => [key, item.application ?? ""]);
  return { items: items.map(({ item }) => item), next };
}

/** In the order of their keys, and read a chunk at a time, so that a page costs little however many match. */
async function* usesFrom(reader: Reader, query: Query<"listImages">, firstKey: string): AsyncIterable<Use> {
  const { cluster, q = "", at = END_OF_TIME } = query;
  if (q.includes("\0")) return;
  const partition = cluster === undefined ? [] : [await requireCluster(reader, cluster)];
  const inCluster = allOf(partition.map((number) => sql`entry / ${IDS_PER_PARTITION}::bigint = ${number}`));
  const chunk = Math.max(query.limit + 2, LEAST_CHUNK);
  for (let from = sql`key >= ${firstKey}`; ; ) {
    // The cheap conditions come first, and `offset 0` keeps the look-ups for the rows that pass them.
    const { rows } = await sql<Use>`
      select key, image, body from (
        select * from image_uses
        where ${from} and ${inCluster} and first_at <= ${at} and strpos(lower(image), ${q.toLowerCase()}) > 0
        order by key offset 0
      ) uses, lateral (
        select body from entries where subject = uses.subject and at <= ${at} order by at desc, id desc limit 1
      ) version
      where strpos(body, '"' || image || '"') > 0 order by key limit ${chunk}`.execute(reader.db);
    yield* rows;
    if (rows.length < chunk) return;
    from = sql`key > ${rows.at(-1)?.key}`;
  }
}

function visibleItems({ image, body }: Use, viewer: Viewer): ImageUse[] {
  const { cluster, resource, applications, images } = parseStatement<ObjectStatement>(body);
  if (!images?.includes(image) || IDLE_KINDS.has(resource.kind)) return [];
  const outside = applications.length === 0 && viewer.seesAllOf(cluster) ? [null] : [];
  const visible = [...outside, ...applications.filter((name) => viewer.seesApplication(cluster, name)).sort()];
  return visible.map((application) => ({ image, cluster, application, resource }));
}
