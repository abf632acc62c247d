import {
  type ClusterVerdict,
  type GroupKind,
  joinApiVersion,
  jsonEqual,
  kindKey,
  type LiveFact,
  type ResourceRef,
  type SchemaDocument,
  type ServedKind,
} from "@driftline/model";
import { sharedSchema } from "../packing/shared-schemas.ts";

type Discovery = Extract<LiveFact, { kind: "kinds-discovered" }>;
type Listing = Extract<LiveFact, { kind: "kind-listed" | "kind-unreadable" }>;
/** By `kindKey`, and then by version. */
type Listings = Map<string, Map<string, Listing>>;

/** What can be known of whether an object exists. */
export type Coverage =
  | { readonly kind: "listed"; readonly version: string }
  | { readonly kind: "unserved" }
  | { readonly kind: "pending" }
  | { readonly kind: "unreadable" | "unwatched"; readonly reason: string };

export type UnreadableKinds = Pick<ClusterVerdict, "problems" | "unreadableKinds">;

/** The kinds that a cluster serves, their schemas, and how much of each has been read. */
export class KindTable {
  #all: readonly ServedKind[] = [];
  #served = new Map<string, ServedKind>();
  #failedGroups = new Map<string, string>();
  #listings: Listings = new Map();
  /** Those of the last epoch, until the present one is complete. Verdicts still rest on them. */
  #formerListings: Listings | undefined;
  readonly #schemas = new Map<string, SchemaDocument>();
  #unreadable: UnreadableKinds | undefined;

  served(type: GroupKind): ServedKind | undefined {
    return this.#served.get(kindKey(type));
  }

  /** The same list until the next discovery. */
  all(): readonly ServedKind[] {
    return this.#all;
  }

  schema(group: string, version: string): SchemaDocument | undefined {
    return this.#schemas.get(joinApiVersion(group, version));
  }

  /** Returns the `kindKey`s of the kinds that came, went or changed. */
  discover({ kinds, failedGroups }: Discovery): string[] {
    const previous = this.#served;
    this.#all = kinds;
    this.#failedGroups = new Map(failedGroups.map(({ group, reason }) => [group, reason]));
    this.#served = new Map(kinds.map((kind) => [kindKey(kind), kind]));
    this.#unreadable = undefined;
    const changed = [...new Set([...previous.keys(), ...this.#served.keys()])].filter((key) => {
      const [before, after] = [previous.get(key), this.#served.get(key)];
      return before?.namespaced !== after?.namespaced || !jsonEqual(before?.versions, after?.versions);
    });
    for (const key of changed) {
      const listings = this.#listings.get(key);
      for (const version of listings?.keys() ?? []) {
        if (!this.#served.get(key)?.versions.includes(version)) listings?.delete(version);
      }
    }
    return changed;
  }

  failedGroups(): string[] {
    return [...this.#failedGroups.keys()];
  }

  /** Returns whether it is news. */
  setSchema(document: SchemaDocument): boolean {
    const key = joinApiVersion(document.group, document.version);
    const previous = this.#schemas.get(key);
    this.#schemas.set(key, sharedSchema(document));
    return this.#schemas.get(key) !== previous;
  }

  /** Returns whether it may be news. */
  setListing(listing: Listing): boolean {
    const key = kindKey(listing.type);
    const former = this.#formerListings?.get(key)?.get(listing.type.version);
    this.#listings.set(key, (this.#listings.get(key) ?? new Map()).set(listing.type.version, listing));
    this.#unreadable = undefined;
    return !jsonEqual({ ...former, at: undefined }, { ...listing, at: undefined });
  }

  /** A new epoch reads everything again, and may not read all that the last one did. */
  forgetListings(): void {
    this.#formerListings ??= this.#listings;
    this.#listings = new Map();
    this.#unreadable = undefined;
  }

  /** Returns the `kindKey`s that the epoch has not listed at some version at which the last one did. */
  completeListings(): string[] {
    const former = [...(this.#formerListings ?? [])];
    this.#formerListings = undefined;
    const isListed = (key: string) => (version: string) => this.#listings.get(key)?.has(version);
    return former.filter(([key, versions]) => ![...versions.keys()].every(isListed(key))).map(([key]) => key);
  }

  /** The version at which to compare: the one that the source names, or the preferred one if that is not served. */
  versionFor(type: GroupKind, version: string): string | undefined {
    const versions = this.served(type)?.versions;
    return versions?.includes(version) ? version : versions?.[0];
  }

  coverage(resource: ResourceRef, namedVersion: string): Coverage {
    const version = this.versionFor(resource, namedVersion);
    if (version === undefined) {
      const reason = this.#failedGroups.get(resource.group);
      return reason === undefined ? { kind: "unserved" } : { kind: "unreadable", reason };
    }
    const listings = this.#listings.get(kindKey(resource));
    const own = listings?.get(version);
    const listing = own ?? listings?.get(this.served(resource)?.versions[0] ?? version);
    if (!listing || (!own && listing.kind !== "kind-unreadable")) return { kind: "pending" };
    if (listing.kind === "kind-unreadable") {
      return { kind: listing.unwatched ? "unwatched" : "unreadable", reason: listing.reason };
    }
    if (listing.namespaces && !listing.namespaces.includes(resource.namespace)) {
      return { kind: "unreadable", reason: `this account may not list it in the namespace ${resource.namespace}` };
    }
    return { kind: "listed", version };
  }

  /** Whether an object that has not been seen is known not to exist. */
  provesAbsence(resource: ResourceRef): boolean {
    const { kind } = this.coverage(resource, "");
    return kind === "listed" || kind === "unserved";
  }

  /** What could not be read, and why. */
  unreadable(): UnreadableKinds {
    this.#unreadable ??= this.#findUnreadable();
    return this.#unreadable;
  }

  #findUnreadable(): UnreadableKinds {
    const listings = [...this.#listings.values()]
      .flatMap((byVersion) => [...byVersion.values()])
      .flatMap((listing) => (listing.kind === "kind-unreadable" && !listing.unwatched ? listing : []));
    const problems = [
      ...[...this.#failedGroups].map(([group, reason]) => `The API group ${group} could not be read: ${reason}`),
      ...listings.map(
        ({ type, reason }) => `${type.kind} (${joinApiVersion(type.group, type.version)}) could not be read: ${reason}`,
      ),
    ].sort();
    const names = new Set([...this.#failedGroups.keys(), ...listings.map(({ type }) => type.kind)]);
    return names.size > 0 ? { problems, unreadableKinds: [...names].sort() } : { problems };
  }
}
