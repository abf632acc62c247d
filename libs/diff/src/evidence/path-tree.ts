import type { Path } from "@driftline/model";

interface Branch<T> {
  readonly children: Map<string, Branch<T>>;
  value?: T;
}

/** Paths, each with a value that holds for all that lies under it. A position is the same as a number or as text. */
export class PathTree<T> {
  readonly #root: Branch<T> = { children: new Map() };

  get isEmpty(): boolean {
    return this.#root.children.size === 0 && this.#root.value === undefined;
  }

  add(path: Path, value: T): void {
    let branch = this.#root;
    for (const step of path) {
      const child = branch.children.get(String(step)) ?? { children: new Map() };
      branch.children.set(String(step), child);
      branch = child;
    }
    branch.value ??= value;
  }

  /** The value of the outermost path that is, or leads to, this one. */
  covering(path: Path): T | undefined {
    let branch: Branch<T> | undefined = this.#root;
    for (const step of path) {
      if (branch === undefined || branch.value !== undefined) break;
      branch = branch.children.get(String(step));
    }
    return branch?.value;
  }
}
