import type { OwnerLink } from "./links.ts";
import { MultiMap } from "./multi-map.ts";

/** Longer chains of owners are not followed, which bounds the work for one object. */
const MAX_DEPTH = 32;

/** A `resourceKey` around its namespace. An alias has a space before any slash. */
const NAMESPACED_KEY = /^([^/ ]*\/[^/]*\/)[^/]+(.*)$/s;

export type GraphNode = {
  readonly uid?: string;
  readonly links: readonly OwnerLink[];
  readonly aliases: readonly string[];
};

export interface Ownership {
  /** The owner's `resourceKey`. */
  readonly owner: string;
  readonly link: OwnerLink;
}

export interface Ancestor {
  readonly key: string;
  /** The first step on the way to it. */
  readonly through: Ownership;
  /** Set where the way leads over a link that only this application's rules make. */
  readonly application?: string;
}

/** A link does not say whether its owner has a namespace, so it points at both. */
function placesOf({ target }: OwnerLink): string[] {
  const [, kind, name] = NAMESPACED_KEY.exec(target) ?? [];
  return kind === undefined ? [target] : [target, `${kind}${name}`];
}

/** Who owns whom among live objects. Links are resolved when asked, so objects may arrive in any order. */
export class OwnerGraph {
  readonly #nodes = new Map<string, GraphNode>();
  readonly #linkedFrom = new MultiMap<string>();
  readonly #answeredBy = new MultiMap<string>();

  get(key: string): GraphNode | undefined {
    return this.#nodes.get(key);
  }

  /** `undefined` removes the object. */
  set(key: string, node: GraphNode | undefined): void {
    const previous = this.#nodes.get(key);
    for (const link of previous?.links ?? []) for (const place of placesOf(link)) this.#linkedFrom.delete(place, key);
    for (const alias of previous?.aliases ?? []) this.#answeredBy.delete(alias, key);
    if (!node) {
      this.#nodes.delete(key);
      return;
    }
    this.#nodes.set(key, node);
    for (const link of node.links) for (const place of placesOf(link)) this.#linkedFrom.add(place, key);
    for (const alias of node.aliases) this.#answeredBy.add(alias, key);
  }

  /** The owners that exist, the most certain first. An object recreated under its owner's name is not the owner. */
  ownersOf(key: string): Ownership[] {
    const owners: Ownership[] = [];
    for (const link of this.#nodes.get(key)?.links ?? []) {
      for (const owner of placesOf(link).concat(this.#answeredBy.get(link.target).sort())) {
        const node = this.#nodes.get(owner);
        if (node && owner !== key && (!link.uid || !node.uid || link.uid === node.uid)) owners.push({ owner, link });
      }
    }
    return owners;
  }

  /** All that own the object at any remove, the nearest first. Cycles end the walk. */
  ancestorsOf(key: string): Ancestor[] {
    const ancestors: Ancestor[] = [];
    if (!this.#nodes.get(key)?.links.length) return ancestors;
    const visited = new Set<string>();
    let level: readonly (Partial<Ancestor> & { readonly key: string })[] = [{ key }];
    for (let depth = 0; depth < MAX_DEPTH && level.length > 0; depth++) {
      const start = ancestors.length;
      for (const from of level) {
        for (const step of this.ownersOf(from.key)) {
          const application = from.application ?? step.link.application;
          const visit = `${application ?? ""}\n${step.owner}`;
          const barred = step.link.application !== undefined && step.link.application !== application;
          if (barred || step.owner === key || visited.has(visit)) continue;
          visited.add(visit);
          ancestors.push({ key: step.owner, through: from.through ?? step, application });
        }
      }
      level = ancestors.slice(start);
    }
    return ancestors;
  }

  /** The object, and all that may count it among their ancestors. */
  treeOf(key: string): Iterable<string> {
    if (!this.#linkedFrom.has(key) && !this.#nodes.get(key)?.aliases.length) return [key];
    const tree = new Set([key]);
    let level = [key];
    for (let depth = 0; depth < MAX_DEPTH && level.length > 0; depth++) {
      const next: string[] = [];
      for (const owner of level) {
        for (const place of [owner, ...(this.#nodes.get(owner)?.aliases ?? [])]) {
          for (const child of this.#linkedFrom.get(place)) if (!tree.has(child) && tree.add(child)) next.push(child);
        }
      }
      level = next;
    }
    return tree;
  }
}
