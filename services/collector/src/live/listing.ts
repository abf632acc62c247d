import { type Collection, currentVersion, hasStatus, type KubeClient, listPages } from "@driftline/kube";
import type { KubeObject } from "@driftline/model";

export interface ListRequest {
  readonly client: KubeClient;
  readonly collection: Collection;
  /** Where to look if the whole cluster is refused. Empty for a kind that has no namespaces. */
  readonly fallbackNamespaces: readonly string[];
  readonly signal: AbortSignal;
  onPage(objects: readonly KubeObject[]): Promise<void> | undefined;
}

export interface Listing {
  /** Absent if the whole cluster was listed. */
  readonly namespaces?: readonly string[];
  /** What was listed, and the version from which to watch each. */
  readonly positions: readonly (readonly [Collection, string])[];
  readonly refused: readonly Collection[];
}

/** Lists a kind in the whole cluster, or else in those namespaces in which the account may. */
export async function listWhereAllowed(request: ListRequest): Promise<Listing> {
  const { collection } = request;
  try {
    return { positions: [[collection, await list(request, collection)]], refused: [] };
  } catch (refusal) {
    if (!hasStatus(refusal, 403)) throw refusal;
    const positions: [Collection, string][] = [];
    const refused = [collection];
    for (const part of request.fallbackNamespaces.map((namespace) => ({ ...collection, namespace }))) {
      try {
        positions.push([part, await list(request, part)]);
      } catch (error) {
        if (!hasStatus(error, 403)) throw error;
        refused.push(part);
      }
    }
    if (positions.length === 0) throw refusal;
    return { positions, refused, namespaces: positions.map(([{ namespace = "" }]) => namespace) };
  }
}

/** Has the account since been given a right that it lacked? */
export async function mayListMore(client: KubeClient, { refused }: Listing, signal: AbortSignal): Promise<boolean> {
  for (const collection of refused) {
    if ((await currentVersion(client, collection, signal).catch(() => undefined)) !== undefined) return true;
  }
  return false;
}

async function list({ client, signal, onPage }: ListRequest, collection: Collection): Promise<string> {
  let version = "";
  for await (const { objects, resourceVersion } of listPages(client, collection, signal)) {
    signal.throwIfAborted();
    version = resourceVersion;
    await onPage(objects);
  }
  return version;
}
