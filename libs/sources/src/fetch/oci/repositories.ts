import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { matchesRegex } from "@driftline/rules";
import { digestOf } from "../../digest.ts";
import { SharedInputs } from "../../engine/dependent.ts";
import { Polled } from "../../engine/polled.ts";
import { type Checkout, Tree } from "../../files/tree.ts";
import type { Workspace } from "../../programs/workspace.ts";
import { SourceError } from "../../source-error.ts";
import { credentialsFor, type Repository, type Requester } from "../access.ts";
import { isDigest, unpack } from "../archive.ts";
import { Checkouts } from "../checkouts.ts";
import { parseRepositoryUrl } from "../repository-url.ts";
import { highestVersion, isFullVersion } from "../versions.ts";
import { CHART_LAYER, Registry } from "./registry.ts";

/** A tag or a digest, or failing that the highest tag within a range of versions. */
export interface OciReference {
  readonly name?: string;
  readonly constraint?: string;
  /** A regular expression that the tags within the range must match. */
  readonly tagFilter?: string;
}

export interface LayerChoice {
  /** The default is the first layer that is a tar file. */
  readonly mediaType?: string;
  /** A chart's archive holds one folder, whose files are otherwise moved to the top. */
  readonly keepsChartFolder?: boolean;
}

interface Resolved {
  readonly tag?: string;
  readonly digest: string;
}

const TAR_LAYER = /tar(?:[+.]gzip)?$/;

/** The OCI artifacts in use. A tag is polled, and what it stands for is downloaded once. */
export class OciRepositories {
  readonly #tags = new SharedInputs<Polled<Resolved>>((tag) => tag.close());
  readonly #checkouts: Checkouts<Checkout>;

  constructor(
    private readonly workspace: Workspace,
    private readonly intervalMs: () => number | undefined,
  ) {
    this.#checkouts = new Checkouts(workspace, intervalMs);
  }

  /** The revision is the manifest's digest. */
  async checkOut(
    { dependent, access }: Requester,
    address: string,
    reference: OciReference,
    choice: LayerChoice = {},
  ): Promise<Checkout & Pick<Resolved, "tag">> {
    const url = parseRepositoryUrl(address, ["oci"]);
    const repository = { url, credentials: credentialsFor(url, access) };
    const load = (): Promise<Resolved> =>
      Registry.open(this.workspace, repository, (registry) => resolveReference(registry, reference));
    const open = (changed: () => void): Polled<Resolved> =>
      new Polled({ load, versionOf: (resolved) => digestOf([resolved]), intervalMs: this.intervalMs, changed });
    const { tag, digest }: Resolved =
      reference.name && isDigest(reference.name)
        ? { digest: reference.name }
        : await this.#tags.use(dependent, digestOf([repository, reference]), open).value;
    const key = digestOf([repository, digest, choice]);
    return { ...(await this.#checkouts.use(dependent, key, () => this.#download(repository, digest, choice))), tag };
  }

  #download(repository: Repository, digest: string, { mediaType, keepsChartFolder }: LayerChoice): Promise<Checkout> {
    const subject = `${repository.url.href}@${digest}`;
    return Registry.open(this.workspace, repository, async (registry, scratch) => {
      const layers = await registry.layers(digest);
      const layer = layers.find((each) => (mediaType ? each.mediaType === mediaType : TAR_LAYER.test(each.mediaType)));
      if (!layer) throw new SourceError(`${subject} has no layer that is ${mediaType ?? "a tar file"}`);
      const folder = await this.workspace.filledFolder(async (target) => {
        await unpack(await registry.blob(layer), target, { subject, scratch, signal: registry.http.signal });
        if (layer.mediaType === CHART_LAYER && !keepsChartFolder) liftOnlyFolder(target, scratch, subject);
      });
      return { revision: digest, tree: new Tree(folder) };
    });
  }
}

export async function resolveReference(
  registry: Registry,
  { name, constraint, tagFilter }: OciReference,
): Promise<Resolved> {
  const named = name && (await registry.resolve(name));
  if (named) return { tag: name, digest: named };
  const matches = (tag: string): boolean => !tagFilter || matchesRegex(tagFilter, tag);
  const tag =
    constraint && !isFullVersion(constraint)
      ? highestVersion((await registry.tags()).filter(matches), constraint)
      : constraint;
  const digest = tag && (await registry.resolve(tag));
  if (!digest) throw new SourceError(`${registry.repository.url.href} has no tag ${name ?? `within ${constraint}`}`);
  return { tag, digest };
}

function liftOnlyFolder(folder: string, scratch: string, subject: string): void {
  const [only, ...others] = readdirSync(folder, { withFileTypes: true });
  if (!only?.isDirectory() || others.length > 0) throw new SourceError(`${subject} does not hold one chart`);
  renameSync(join(folder, only.name), join(scratch, "chart"));
  renameSync(join(scratch, "chart"), folder);
}
