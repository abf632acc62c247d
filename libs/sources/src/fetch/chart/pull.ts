import { buffer } from "node:stream/consumers";
import { Bundle } from "../../files/bundle.ts";
import { EVERYTHING, Tree } from "../../files/tree.ts";
import { MAX_RENDER_BYTES } from "../../limits.ts";
import type { Workspace } from "../../programs/workspace.ts";
import { SourceError } from "../../source-error.ts";
import { forAnotherHost, type Repository } from "../access.ts";
import { type Unpacking, unpack } from "../archive.ts";
import { atMost, type Bytes, basicAuthorization, bodyOf, overHttp } from "../http.ts";
import { CHART_LAYER, Registry } from "../oci/registry.ts";
import { resolveReference } from "../oci/repositories.ts";
import { parseRepositoryUrl, withoutCredentials } from "../repository-url.ts";
import { type ChartIndexes, inRepository } from "./indexes.ts";

export interface ChartRequest extends Repository {
  readonly chart: string;
  /** A version or a range of them. The default is the latest. */
  readonly version: string | undefined;
  /** Give the chart's files, and not its archive. */
  readonly unpack: boolean;
}

export async function pullFromRepository(
  workspace: Workspace,
  indexes: ChartIndexes,
  request: ChartRequest,
): Promise<Bundle> {
  const { url, credentials, chart, version } = request;
  const entry = await indexes.find(request, chart, version);
  if (!entry)
    throw new SourceError(
      `${withoutCredentials(url.href)} has no chart ${chart} ${version ?? ""}`.trim(),
      "unreachable",
    );
  const address = inRepository(url, entry.url);
  if (address.protocol === "oci:") return pullFromRegistry(workspace, inRegistry(request, address, entry.version));
  // The login is the repository's, wherever its index says that a chart lies.
  const authorization = address.origin === new URL(url.href).origin ? basicAuthorization(credentials) : undefined;
  return overHttp(workspace, request, async (http, scratch) => {
    const archive = bodyOf(await http.request(address, { headers: { authorization } }));
    return bundleOf(workspace, request, entry.version, archive, { scratch, signal: http.signal });
  });
}

/** An index may point into a registry, as Bitnami's does. */
function inRegistry(request: ChartRequest, { host, pathname }: URL, version: string): ChartRequest {
  const [, folder = "", chart = "", tag = version] = /^(.*)\/([^/:@]+)(?::([^/@]+))?(?:@.*)?$/.exec(pathname) ?? [];
  const url = parseRepositoryUrl(`oci://${host}${folder}`, ["oci"]);
  const credentials = url.host === request.url.host ? request.credentials : forAnotherHost(request.credentials);
  return { url, credentials, chart, version: tag, unpack: request.unpack };
}

export function pullFromRegistry(workspace: Workspace, request: ChartRequest): Promise<Bundle> {
  const { credentials, chart, version } = request;
  const url = parseRepositoryUrl(`${request.url.href.replace(/\/$/, "")}/${chart}`, ["oci"]);
  return Registry.open(workspace, { url, credentials }, async (registry, scratch) => {
    const reference = { name: version, constraint: version ?? "*" };
    const { tag = "", digest } = await resolveReference(registry, reference);
    const layer = (await registry.layers(digest)).find(({ mediaType }) => mediaType === CHART_LAYER);
    if (!layer) throw new SourceError(`${url.href}:${tag} is not a Helm chart`);
    return bundleOf(workspace, request, tag, await registry.blob(layer), { scratch, signal: registry.http.signal });
  });
}

async function bundleOf(
  workspace: Workspace,
  request: ChartRequest,
  version: string,
  archive: Bytes,
  unpacking: Omit<Unpacking, "subject">,
): Promise<Bundle> {
  const subject = `the chart ${request.chart} ${version}`;
  const bundle = new Bundle();
  if (!request.unpack) {
    const file = `${request.chart}-${version}.tgz`.replaceAll("/", "-");
    bundle.set(file, await buffer(atMost(MAX_RENDER_BYTES, subject, archive)));
    return bundle;
  }
  const tree = new Tree(await workspace.filledFolder((folder) => unpack(archive, folder, { ...unpacking, subject })));
  try {
    for (const file of tree.walk(tree.get("."), EVERYTHING)) {
      const path = file.path.slice(file.path.indexOf("/") + 1);
      // It was applied when the chart was packaged.
      if (path !== ".helmignore") bundle.set(path, tree.read(file));
    }
    return bundle;
  } finally {
    workspace.discard(tree.root);
  }
}
