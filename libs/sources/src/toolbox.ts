import type { Access } from "./access.ts";
import { ChartRepositories } from "./charts/repositories.ts";
import type { Reading } from "./engine/plan.ts";
import type { Scope } from "./engine/scope.ts";
import { FileWatcher } from "./files/file-watcher.ts";
import { Tree } from "./files/tree.ts";
import { GitRepositories } from "./git/repositories.ts";
import type { Workshop } from "./programs/workshop.ts";

/** What Helm is told of the cluster. */
export interface Capabilities {
  readonly version?: string;
  readonly apiVersions?: readonly string[];
}

/** All that a render of one application has to work with. */
export interface RenderContext extends Reading {
  readonly tools: Toolbox;
  readonly access: Access;
  capabilities(): Capabilities;
}

/** The means of getting at sources, which all applications share. */
export class Toolbox {
  readonly git: GitRepositories;
  readonly charts: ChartRepositories;
  readonly #watcher: FileWatcher | undefined;

  /** `pollIntervalMs` gives `undefined` in one-pass mode, in which nothing is watched or polled. */
  constructor(
    readonly workshop: Workshop,
    pollIntervalMs: () => number | undefined,
  ) {
    this.git = new GitRepositories(workshop, pollIntervalMs);
    this.charts = new ChartRepositories(workshop, pollIntervalMs);
    this.#watcher = pollIntervalMs() === undefined ? undefined : new FileWatcher();
  }

  /** This machine's files. The scope depends on each path that it looks at. */
  localFiles(scope: Scope): Tree {
    return new Tree("/", { onAccess: (path) => this.#watcher?.watch(scope, path) });
  }

  close(): Promise<void> {
    this.#watcher?.close();
    return this.workshop.close();
  }
}
