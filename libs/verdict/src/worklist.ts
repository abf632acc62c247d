import type { StoredBody } from "./live-store.ts";

/** What observations have put in doubt. Verdicts are then recomputed from state, never from what happened. */
export class Worklist {
  /** `resourceKey`s to judge again. */
  readonly objects = new Set<string>();
  /** `resourceKey`s to judge again with all that they own. */
  readonly trees = new Set<string>();
  /** `kindKey`s whose desired objects are to be judged again. */
  readonly kinds = new Set<string>();
  /** Groups, to the same end. */
  readonly groups = new Set<string>();
  /** Helm releases whose record has changed, as `<namespace>/<name>`. */
  readonly releases = new Set<string>();
  /** What changed objects were before, which tells who wrote the change; `null` for those that are new. */
  readonly earlier = new Map<string, StoredBody | null>();
}

/** Takes the items out one at a time, so that a failure on one leaves the rest for the next time. */
export function* drain<T>(set: Set<T>): Iterable<T> {
  for (const item of set) {
    set.delete(item);
    yield item;
  }
}
