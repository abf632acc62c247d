import { setTimeout as sleep } from "node:timers/promises";
import { digestOf } from "../../digest.ts";
import { type Dependent, SharedInputs } from "../../engine/dependent.ts";
import { Polled } from "../../engine/polled.ts";
import type { Checkout } from "../../files/tree.ts";
import type { Workspace } from "../../programs/workspace.ts";
import { SourceError } from "../../source-error.ts";
import { credentialsFor, type Requester } from "../access.ts";
import { Checkouts } from "../checkouts.ts";
import { parseRepositoryUrl, type RepositoryUrl } from "../repository-url.ts";
import type { ProposedChange } from "./proposed-change.ts";
import { type CommitSummary, GIT_SCHEMES, Remote } from "./remote.ts";
import { isCommitId, pinnedCommit, type Refs, type Revision, resolveRevision } from "./revision.ts";

/** A deploy is best told together with its commit, but a slow repository must not hold it back for long. */
const COMMIT_WAIT_MS = 3_000;

/** The Git repositories in use. However many applications share one, it is polled once and each commit is fetched once. */
export class GitRepositories {
  readonly #remotes = new SharedInputs<Remote>((remote) => remote.close());
  readonly #listings = new SharedInputs<{ readonly url: RepositoryUrl; readonly refs: Polled<Refs> }>(({ refs }) =>
    refs.close(),
  );
  readonly #checkouts: Checkouts<Checkout>;

  constructor(
    private readonly workspace: Workspace,
    private readonly intervalMs: () => number | undefined,
    private readonly proposed?: ProposedChange,
  ) {
    this.#checkouts = new Checkouts(workspace, intervalMs);
  }

  async checkOut(requester: Requester, address: string, revision: Revision): Promise<Checkout> {
    const { dependent } = requester;
    const { key, remote } = this.#remoteAt(requester, address);
    const change = await this.#proposedIn(requester, address);
    if (typeof change === "object") return change;
    const id =
      pinnedCommit(revision) ?? resolveRevision(revision, await this.#refsOf(dependent, key, remote), remote.url.href);
    const load = (): Promise<Checkout> =>
      change === undefined ? remote.checkOut(id) : remote.checkOutMerge(id, change);
    return this.#checkouts.use(dependent, `${key} ${id}`, load);
  }

  /** Whether a proposal changes the repository, so that no copy of it which a deploy tool has made will do. */
  async isProposed(requester: Requester, address: string): Promise<boolean> {
    return (await this.#proposedIn(requester, address)) !== undefined;
  }

  /**
   * The author and subject of a commit that a deploy tool says it has deployed, if that commit has been fetched.
   * A deploy that `isNew` is a reason to fetch it.
   */
  async deployedCommit(
    requester: Requester,
    address: string,
    id: string,
    isNew: boolean,
  ): Promise<CommitSummary | undefined> {
    if (!isCommitId(id)) return undefined;
    try {
      const { remote } = this.#remoteAt(requester, address);
      if (isNew && !remote.summaryOf(id)) {
        await Promise.race([remote.fetchCommit(id), sleep(COMMIT_WAIT_MS, undefined, { ref: false })]);
      }
      return remote.summaryOf(id);
    } catch (error) {
      if (error instanceof SourceError) return undefined;
      throw error;
    }
  }

  /** Asks for news now, of the repositories that `matches` picks. */
  poll(matches: (url: RepositoryUrl) => boolean): void {
    for (const { url, refs } of this.#listings.inputs()) if (matches(url)) refs.poll();
  }

  async #proposedIn(requester: Requester, address: string): Promise<Checkout | string | undefined> {
    if (!this.proposed?.mayConcern(parseRepositoryUrl(address, GIT_SCHEMES))) return undefined;
    const { dependent } = requester;
    const { key, remote } = this.#remoteAt(requester, address);
    return this.proposed.in(remote, dependent, () => this.#refsOf(dependent, key, remote));
  }

  #remoteAt({ dependent, access }: Requester, address: string): { key: string; remote: Remote } {
    const url = parseRepositoryUrl(address, GIT_SCHEMES);
    if (url.scheme === "file" && !access.allowLocalRepositories) {
      throw new SourceError(`${url.href} is a local repository; set allowLocalRepositories to let Driftline read it`);
    }
    const credentials = credentialsFor(url, access);
    // What one set of credentials fetched is not for an application that has another.
    const key = digestOf([url.href, credentials]);
    return { key, remote: this.#remotes.use(dependent, key, () => new Remote(url, credentials, this.workspace)) };
  }

  #refsOf(dependent: Dependent, key: string, remote: Remote): Promise<Refs> {
    const versionOf = (refs: Refs): string => digestOf([[...refs]]);
    return this.#listings.use(dependent, key, (changed) => ({
      url: remote.url,
      refs: new Polled({ load: () => remote.listRefs(), versionOf, intervalMs: this.intervalMs, changed }),
    })).refs.value;
  }
}
