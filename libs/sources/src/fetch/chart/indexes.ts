import { digestOf } from "../../digest.ts";
import { MAX_INDEX_BYTES } from "../../limits.ts";
import type { Workspace } from "../../programs/workspace.ts";
import type { Repository } from "../access.ts";
import { basicAuthorization, overHttp, readAtMost } from "../http.ts";
import type { RepositoryUrl } from "../repository-url.ts";
import { type ChartEntry, ChartIndex } from "./chart-index.ts";

/** Long enough for the applications that start, or poll, together. */
const KEEP_MS = 30_000;

interface Download {
  readonly index: Promise<ChartIndex>;
  isDone: boolean;
}

/** Downloads a repository's index once for all the charts that are wanted from it at about the same time. */
export class ChartIndexes {
  readonly #recent = new Map<string, Download>();

  constructor(
    private readonly workspace: Workspace,
    private readonly intervalMs: () => number | undefined,
  ) {}

  async find(repository: Repository, chart: string, version: string | undefined): Promise<ChartEntry | undefined> {
    const key = digestOf([repository.url.href, repository.credentials]);
    const recent = this.#recent.get(key);
    const mayBeStale = recent?.isDone;
    const found = (await (recent ?? this.#download(key, repository)).index).find(chart, version);
    if (found || !mayBeStale) return found;
    // The version may have been published a moment ago.
    if (this.#recent.get(key) === recent) this.#recent.delete(key);
    return (await (this.#recent.get(key) ?? this.#download(key, repository)).index).find(chart, version);
  }

  #download(key: string, repository: Repository): Download {
    const url = inRepository(repository.url, "index.yaml");
    const subject = `the index of ${repository.url.identity}`;
    const index = overHttp(this.workspace, repository, async (http) => {
      const response = await http.request(url, {
        headers: { authorization: basicAuthorization(repository.credentials) },
      });
      return new ChartIndex(await readAtMost(MAX_INDEX_BYTES, subject, response), subject);
    });
    const download = { index, isDone: false };
    this.#recent.set(key, download);
    const forget = (): void => {
      if (this.#recent.get(key) === download) this.#recent.delete(key);
    };
    index.then(() => {
      download.isDone = true;
      setTimeout(forget, Math.min(KEEP_MS, (this.intervalMs() ?? Infinity) / 2)).unref();
    }, forget);
    return download;
  }
}

/** A relative address keeps the repository's query, which may hold a token. */
export function inRepository(repository: RepositoryUrl, address: string): URL {
  if (URL.canParse(address)) return new URL(address);
  const base = new URL(repository.href);
  base.pathname = base.pathname.replace(/\/*$/, "/");
  const url = new URL(address, base);
  url.search ||= base.search;
  return url;
}
