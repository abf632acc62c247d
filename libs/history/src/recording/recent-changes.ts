import { jsonEqual, memoize, parseJson, type Step, stringifyJson } from "@driftline/model";
import { isListedAsChange, type ObjectStatement } from "../record/statements.ts";
import { pathsOverlap } from "./paths.ts";

/** How far back, and how many, each cluster's recent changes are. */
export const RECENT = { ms: 30 * 60_000, changes: 5_000 } as const;

/** An object's version in the record. */
export interface RecordedChange extends ObjectStatement {
  readonly subject: string;
  readonly version: number;
  readonly at: number;
}

export type RecentChange = Omit<RecordedChange, "kind" | "cluster" | "hash" | "unmanaged" | "images" | "fingerprint">;

/** Most writes change the same few paths, and a path takes more memory than all the rest of a change. */
const sharedPaths = memoize((text) => parseJson(text) as readonly (readonly Step[])[]);
const sharedName = memoize((name) => name);

/** A busy fleet has half a million recent changes, so each keeps little, and shares what it can with its object's last. */
function essentialsOf(recorded: RecordedChange, last: RecentChange | undefined): RecentChange {
  const { version, at, change, role, gap, left, restores, terminating } = recorded;
  const { subject, resource } = last ?? recorded;
  const { applications } = last && jsonEqual(last.applications, recorded.applications) ? last : recorded;
  const changed = recorded.changed && sharedPaths(stringifyJson(recorded.changed));
  const manager = recorded.manager && sharedName(recorded.manager);
  return {
    subject,
    version,
    at,
    change,
    changed,
    resource,
    manager,
    role,
    gap,
    applications,
    left,
    restores,
    terminating,
  };
}

/**
 * A cluster's latest changes. A verdict may come long after the write that led to it, as when a Helm upgrade ends, and
 * conflicts, deploys and removals are each made of several.
 */
export class RecentChanges {
  /** Oldest first. */
  readonly #all: RecentChange[] = [];
  readonly #byObject = new Map<string, RecentChange[]>();

  add(recorded: RecordedChange): void {
    if (!isListedAsChange(recorded)) return;
    const others = this.of(recorded.subject);
    const change = essentialsOf(recorded, others.at(-1));
    this.#all.push(change);
    // Pushing would leave each object's list with room for sixteen more.
    this.#byObject.set(change.subject, others.concat(change));
    if (this.#all.length > RECENT.changes) this.#dropOldest();
  }

  /** Forgets what is no longer recent at this time. */
  advanceTo(at: number): void {
    while ((this.#all[0]?.at ?? at) < at - RECENT.ms) this.#dropOldest();
  }

  /** Oldest first. */
  of(object: string): readonly RecentChange[] {
    return this.#byObject.get(object) ?? [];
  }

  /** Oldest first. */
  since(at: number): RecentChange[] {
    return this.#all.filter((change) => change.at >= at);
  }

  /** The latest write that could have changed the field. The empty path stands for any field. */
  lastWrite(object: string, steps: readonly Step[] = []): RecentChange | undefined {
    return this.of(object).findLast((change) => touches(change, steps));
  }

  #dropOldest(): void {
    const { subject = "" } = this.#all.shift() ?? {};
    const others = this.#byObject.get(subject);
    others?.shift();
    if (others?.length === 0) this.#byObject.delete(subject);
  }
}

/** A creation, a deletion, and an update whose paths are not known, touch every field. */
export function touches({ change, changed }: RecentChange, steps: readonly Step[]): boolean {
  return change !== "observed" && (changed?.some((path) => pathsOverlap(path, steps)) ?? true);
}
