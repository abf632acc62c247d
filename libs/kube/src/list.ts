import { itemsAt, type KubeObject, textAt } from "@driftline/model";
import type { KubeClient } from "./client.ts";
import { hasStatus } from "./errors.ts";
import { type Collection, collectionPath, typedObject } from "./resource.ts";

const FIRST_PAGE_ITEMS = 100;
const MAX_PAGE_ITEMS = 500;
/** Pages are sized to this, since 500 Helm records can be half a gigabyte. */
const PAGE_BYTES = 2 * 2 ** 20;
const MIN_PAGE_ITEMS = 10;
const METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

export interface Page {
  readonly objects: readonly KubeObject[];
  /** Where a watch must begin to follow on from the list. */
  readonly resourceVersion: string;
}

/** A consistent list. It throws 410 if the caller takes so long that the server forgets the snapshot. */
export async function* listPages(
  client: KubeClient,
  collection: Collection,
  signal?: AbortSignal,
): AsyncGenerator<Page> {
  let limit = FIRST_PAGE_ITEMS;
  let next = "";
  do {
    const query = `limit=${limit}${next && `&continue=${encodeURIComponent(next)}`}`;
    const { body, size } = await client.getSized(`${collectionPath(collection)}?${query}`, { signal });
    const objects = itemsAt(body, ["items"]).flatMap((item) => typedObject(item, collection) ?? []);
    next = textAt(body, ["metadata", "continue"]) ?? "";
    limit = Math.min(Math.max(Math.round((PAGE_BYTES * objects.length) / size), MIN_PAGE_ITEMS), MAX_PAGE_ITEMS);
    yield { objects, resourceVersion: textAt(body, ["metadata", "resourceVersion"]) ?? "" };
  } while (next);
}

/** The collection's version now, by the cheapest list there is. */
export async function currentVersion(
  client: KubeClient,
  collection: Collection,
  signal?: AbortSignal,
): Promise<string> {
  const list = await client.getJson(`${collectionPath(collection)}?limit=1`, { accept: METADATA_ONLY, signal });
  return textAt(list, ["metadata", "resourceVersion"]) ?? "";
}

export async function getObject(
  client: KubeClient,
  collection: Collection,
  name: string,
  signal?: AbortSignal,
): Promise<KubeObject | undefined> {
  // Such a name or namespace, taken from an untrusted object, would address something else.
  if ([name, collection.namespace].some((part) => part === "." || part === "..") || name === "") return undefined;
  try {
    const path = `${collectionPath(collection)}/${encodeURIComponent(name)}`;
    return typedObject(await client.getJson(path, { signal }), collection);
  } catch (error) {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  }
}
