import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { DeployerState } from "@driftline/model";
import pLimit from "p-limit";
import { type Checkout, Tree } from "../../files/tree.ts";
import { FETCH_LIMITS, LISTING_LIMITS, type ProgramLimits } from "../../limits.ts";
import { ProgramFailure } from "../../programs/run-program.ts";
import { scrubStderr } from "../../programs/scrub-stderr.ts";
import type { Workspace } from "../../programs/workspace.ts";
import { SourceError } from "../../source-error.ts";
import { type Credentials, forAnotherHost } from "../access.ts";
import { DownloadError, downloadError } from "../download-error.ts";
import { parseRepositoryUrl, type RepositoryUrl } from "../repository-url.ts";
import { localEnvironment, remoteEnvironment } from "./git-environment.ts";
import { GitHubAppLogin } from "./github-app.ts";
import { inspectTree } from "./inspect-tree.ts";
import { parseRefs, type Refs } from "./revision.ts";
import { parseSettings } from "./settings.ts";
import { type Submodule, Submodules, submoduleUrl } from "./submodules.ts";

export type CommitSummary = NonNullable<DeployerState["commit"]>;

const NETWORK_SCHEMES = ["https", "http", "ssh", "git"];
export const GIT_SCHEMES = [...NETWORK_SCHEMES, "file"];

const MAX_SUMMARIES = 100;

class NoSuchCommit extends SourceError {}

const isShallow = (bare: string): boolean => existsSync(join(bare, "shallow"));

/** One repository as one set of credentials sees it, and a bare copy of what was fetched from it. */
export class Remote {
  readonly #oneAtATime = pLimit(1);
  readonly #summaries = new Map<string, CommitSummary>();
  readonly #submoduleRemotes = new Map<string, Remote>();
  readonly #githubApp = new GitHubAppLogin();
  /** The commit that was fetched last, which a ref keeps in the bare copy. */
  #latest: string | undefined;
  #bare: string | undefined;

  constructor(
    readonly url: RepositoryUrl,
    private readonly credentials: Credentials,
    private readonly workspace: Workspace,
  ) {}

  listRefs(): Promise<Refs> {
    return this.workspace.download(async (scratch) =>
      parseRefs(await this.#talk(["ls-remote", "--", this.url.href], LISTING_LIMITS, scratch)),
    );
  }

  /** Puts the files of a commit in a new folder, which is the caller's to discard. */
  async checkOut(id: string): Promise<Checkout> {
    const commit = await this.fetchCommit(id);
    return { revision: commit, tree: await this.#treeOf(commit) };
  }

  /** The same for what merging the commit `head` into `base` gives. */
  async checkOutMerge(base: string, head: string): Promise<Checkout> {
    const into = await this.fetchCommit(base);
    const merged = await this.#oneAtATime(() => this.workspace.download((scratch) => this.#merge(into, head, scratch)));
    return { revision: head, tree: await this.#treeOf(merged) };
  }

  /** As `fetchCommit`, but it is no error if the repository has no such commit. */
  findCommit(id: string): Promise<string | undefined> {
    return this.fetchCommit(id).catch((error) => {
      if (error instanceof NoSuchCommit) return undefined;
      throw error;
    });
  }

  /** Of a commit that was fetched lately. */
  summaryOf(commit: string): CommitSummary | undefined {
    return this.#summaries.get(commit);
  }

  /** Gives the commit's full id. */
  fetchCommit(id: string): Promise<string> {
    return this.#oneAtATime(() =>
      id === this.#latest && this.#hasBareCopy()
        ? id
        : this.workspace.download(async (scratch) => this.#fetch(id, await this.#bareCopy(id, scratch), scratch)),
    );
  }

  close(): void {
    if (this.#bare) this.workspace.discard(this.#bare);
    for (const remote of this.#submoduleRemotes.values()) remote.close();
  }

  async #treeOf(id: string): Promise<Tree> {
    let submodules: Submodule[] = [];
    const folder = await this.workspace.filledFolder(async (target) => {
      submodules = await this.#writeTo(target, id);
    });
    return new Tree(folder, { submodules: new Submodules(folder, submodules) });
  }

  /** Gives the id of the merged tree. */
  async #merge(base: string, head: string, scratch: string): Promise<string> {
    const bare = await this.#bareCopy(base, scratch);
    if (isShallow(bare)) await this.#fetchInto(bare, scratch, ["--unshallow"], base, head);
    // Git tells of a conflict on stdout alone.
    const explain = (stderr: string): string => `cannot merge ${head} into ${base}: ${stderr || "they conflict"}`;
    return (await this.#git(["merge-tree", "--write-tree", base, head], bare, scratch, explain)).trim();
  }

  #writeTo(folder: string, commit: string): Promise<Submodule[]> {
    return this.workspace.download(async (scratch) => {
      const bare = await this.#bareCopy(commit, scratch);
      const git = (...args: string[]): Promise<string> => this.#git(args, bare, scratch);
      const links = inspectTree(await git("ls-tree", "-r", "-l", "-z", commit), this.url);
      await git("--work-tree", folder, "read-tree", "--reset", "-u", commit);
      if (links.length === 0) return [];
      const listing = await git("config", "--no-includes", "--list", "--null", "--blob", `${commit}:.gitmodules`).catch(
        () => "",
      );
      const settings = new Map(parseSettings(listing));
      return links.map(({ path, id }) => ({
        path,
        writeTo: async (target) => {
          const remote = this.#remoteOfSubmodule(submoduleUrl(settings, path, this.url.href));
          return remote.#writeTo(target, await remote.fetchCommit(id));
        },
      }));
    });
  }

  /** The repository's credentials serve its submodules on the same host. Only a local repository has local ones. */
  #remoteOfSubmodule(address: string): Remote {
    const url = parseRepositoryUrl(address, this.url.scheme === "file" ? GIT_SCHEMES : NETWORK_SCHEMES);
    const isSameHost = url.scheme === this.url.scheme && url.host === this.url.host;
    const credentials = { ...(isSameHost ? this.credentials : forAnotherHost(this.credentials)), ...url.login };
    const remote = this.#submoduleRemotes.get(address) ?? new Remote(url, credentials, this.workspace);
    this.#submoduleRemotes.set(address, remote);
    return remote;
  }

  #hasBareCopy(): boolean {
    return this.#bare !== undefined && existsSync(join(this.#bare, "HEAD"));
  }

  async #bareCopy(id: string, scratch: string): Promise<string> {
    if (this.#bare && this.#hasBareCopy()) return this.#bare;
    if (this.#bare) this.workspace.discard(this.#bare);
    this.#latest = undefined;
    const bare = this.workspace.newFolder();
    const format = id.length === 64 ? ["--object-format=sha256"] : [];
    await this.#git(["init", "--bare", "--quiet", "--template=", ...format], bare, scratch);
    this.#bare = bare;
    return bare;
  }

  async #fetch(id: string, bare: string, scratch: string): Promise<string> {
    // A fetch that was stopped at a limit has left this behind.
    rmSync(join(bare, "shallow.lock"), { force: true });
    try {
      // The ref tells the next fetch what it need not send again.
      await this.#fetchInto(bare, scratch, ["--depth=1"], `+${id}:refs/driftline/latest`);
    } catch (error) {
      if (!(error instanceof DownloadError) || error.hitLimit) throw error;
      // An abbreviated id, or a server that sends only whole branches.
      const depth = isShallow(bare) ? ["--unshallow"] : [];
      await this.#fetchInto(bare, scratch, depth, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*");
    }
    const format = "--format=%H%n%<(200,trunc)%an%n%<(200,trunc)%s";
    const log = await this.#git(["log", "-1", format, `${id}^{commit}`, "--"], bare, scratch).catch(() => "");
    const [commit, author = "", subject = ""] = log.split("\n").map((line) => line.trimEnd());
    if (!commit) throw new NoSuchCommit(`${this.url.href} has no commit ${id}`);
    this.#latest = commit;
    this.#summaries.set(commit, { author, subject });
    for (const old of [...this.#summaries.keys()].slice(0, -MAX_SUMMARIES)) this.#summaries.delete(old);
    return commit;
  }

  #fetchInto(bare: string, scratch: string, depth: readonly string[], ...refspecs: string[]): Promise<string> {
    const args = ["--git-dir", bare, "fetch", "--quiet", "--no-tags", ...depth, "--", this.url.href, ...refspecs];
    return this.#talk(args, FETCH_LIMITS, scratch);
  }

  async #talk(args: readonly string[], limits: ProgramLimits, scratch: string): Promise<string> {
    // The ceiling keeps git from taking its settings from a repository that the scratch folder happens to lie in.
    const git = async (args: readonly string[], given: NodeJS.ProcessEnv): Promise<string> => {
      const env = { ...given, GIT_CEILING_DIRECTORIES: join(scratch, "..") };
      return (await this.workspace.run({ program: "git", args, cwd: scratch, env }, limits)).toString();
    };
    const listSettings = (env: NodeJS.ProcessEnv): Promise<string> => git(["config", "--list", "--null"], env);
    const credentials = await this.#githubApp.withToken(this.url, this.credentials, this.workspace);
    try {
      return await git(args, await remoteEnvironment(this.url, credentials, scratch, listSettings));
    } catch (error) {
      throw downloadError(error, this.url, credentials, scratch);
    }
  }

  async #git(
    args: readonly string[],
    bare: string,
    scratch: string,
    explain = (stderr: string): string => `cannot check out ${this.url.href}: ${stderr}`,
  ): Promise<string> {
    const env = { ...localEnvironment(scratch), GIT_DIR: bare };
    try {
      return (await this.workspace.run({ program: "git", args, cwd: bare, env })).toString();
    } catch (error) {
      if (!(error instanceof ProgramFailure)) throw error;
      throw new SourceError(explain(error.stderr && scrubStderr(error.stderr)));
    }
  }
}
