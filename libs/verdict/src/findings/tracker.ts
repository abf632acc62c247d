import { describeWrite } from "@driftline/diff";
import {
  type Finding,
  jsonEqual,
  type KubeObject,
  parseResourceKey,
  type ResourceRef,
  splitApiVersion,
  type UnmanagedResource,
} from "@driftline/model";
import { trimmed } from "../packing/packed.ts";
import type { Application } from "../state/application.ts";
import type { LiveState } from "../state/live-state.ts";
import { type LiveBody, openBody, type StoredBody } from "../state/live-store.ts";
import { declaredBy } from "../state/offer.ts";
import { snapshotOf } from "./snapshot.ts";
import type { Writers } from "./writers.ts";

/** An object that has just been judged. */
export interface JudgedObject {
  readonly key: string;
  /** `null` if it has just come into being, and `undefined` if it has not changed or that cannot be told. */
  readonly earlier: StoredBody | null | undefined;
  /** Those in which it is desired or extraneous. */
  readonly applications: readonly Application[];
  readonly unmanaged: UnmanagedResource | undefined;
  readonly relisted: boolean;
}

type ObjectFinding = Extract<Finding, { kind: "object" }>;

/** What was last said of an object. */
type Stated = {
  readonly hash: string | undefined;
  readonly apiVersion: string | undefined;
  readonly applications: readonly string[];
  readonly maker: string | undefined;
};

/**
 * Says when an object changes that history keeps snapshots of: a desired, extraneous or unmanaged one, and any other
 * from a person's write until a program's.
 */
export class Tracker {
  readonly #live: LiveState;
  readonly #writers: Writers;
  readonly #stated = new Map<string, Stated>();

  constructor(live: LiveState, writers: Writers) {
    this.#live = live;
    this.#writers = writers;
  }

  keys(): string[] {
    return [...this.#stated.keys()];
  }

  /** Forgets what has been said, and returns the objects that it was said of. */
  forget(): string[] {
    const keys = this.keys();
    this.#stated.clear();
    return keys;
  }

  follow(judged: JudgedObject, at: number): Finding[] {
    const { key, earlier, applications, unmanaged } = judged;
    const stated = this.#stated.get(key);
    const isMember = applications.length > 0 || unmanaged !== undefined;
    if (!isMember && !stated && !earlier) return [];
    const resource = parseResourceKey(key);
    const body = this.#bodyOf(judged, resource);
    if (isMember) return body || this.#live.kinds.provesAbsence(resource) ? this.#state(judged, body, at) : [];

    const untracked: Finding = { kind: "object-untracked", at, resource };
    if (stated && (!body || body.metadataOnly)) {
      const wentNow = !body && stated.hash !== undefined;
      this.#stated.delete(key);
      const { applications } = stated;
      const deletion: Finding = {
        kind: "object",
        at,
        resource,
        snapshot: null,
        applications,
        relisted: judged.relisted,
      };
      return wentNow ? [deletion, untracked] : [untracked];
    }
    // It has left its application, or is no longer unmanaged. It is followed on until it is next written.
    if (stated && (!earlier || stated.applications.length > 0)) return this.#state(judged, body, at);
    return this.#followOutsider(judged, body, untracked);
  }

  /** For a write to an object that is in no application. */
  #followOutsider(judged: JudgedObject, body: LiveBody | undefined, untracked: Finding): Finding[] {
    const { key, earlier, relisted } = judged;
    const { at } = untracked;
    const stated = this.#stated.get(key);
    const before = earlier && this.#writers.mayConcernPeople(key, body) ? this.#open(key, earlier) : undefined;
    if (!before || !this.#writers.isByPerson(key, before, body, relisted)) {
      const isUnchanged = stated && body && snapshotOf(body.object).hash === stated.hash;
      return !isUnchanged && this.#stated.delete(key) ? [untracked] : [];
    }
    const from = snapshotOf(before.object);
    if (body && snapshotOf(body.object).hash === from.hash) return [];
    const known = { kind: "object", at, resource: parseResourceKey(key), applications: [] } as const;
    const valueBefore: Finding[] = stated ? [] : [{ ...known, snapshot: from }];
    return [...valueBefore, ...(body ? this.#state(judged, body, at) : [{ ...known, snapshot: null }, untracked])];
  }

  #state(judged: JudgedObject, body: LiveBody | undefined, at: number): Finding[] {
    const { key, earlier, unmanaged, relisted } = judged;
    const applications = judged.applications.map(({ name }) => name).sort();
    const snapshot = body ? snapshotOf(body.object) : null;
    const stated = this.#stated.get(key);
    const apiVersion = body?.object.apiVersion;
    const next = { hash: snapshot?.hash, apiVersion, applications: trimmed(applications), maker: unmanaged?.manager };
    if (jsonEqual(stated, next)) return [];
    this.#stated.set(key, next);

    const left = stated?.applications.filter((name) => !applications.includes(name)) ?? [];
    const converted = body && stated?.apiVersion !== undefined && stated.apiVersion !== apiVersion && !earlier;
    const finding: ObjectFinding = {
      kind: "object",
      at,
      resource: parseResourceKey(key),
      snapshot,
      applications,
      left: left.length > 0 ? left : undefined,
      unmanaged,
      relisted,
      appeared: earlier === null,
      converted: converted || undefined,
    };
    return [body && stated?.hash !== next.hash ? { ...finding, ...this.#writeOf(judged, body) } : finding];
  }

  #writeOf({ key, earlier, applications, relisted }: JudgedObject, body: LiveBody): Partial<ObjectFinding> {
    const before: KubeObject | undefined = earlier ? this.#open(key, earlier).object : undefined;
    const { writer, changed } = describeWrite(before, body.object);
    // What is first seen in a list was written at some other time, and its writer's role is of no use.
    const role = writer && earlier !== undefined ? this.#writers.roleOf(key, writer, body, applications[0]) : undefined;
    const writtenAt = relisted ? lastWriteOf(body.object) : undefined;
    return {
      manager: writer?.manager,
      role,
      changed,
      writtenAt,
      unwritten: (!relisted && earlier === undefined) || undefined,
    };
  }

  #open(key: string, stored: StoredBody): LiveBody {
    return this.#live.masks.live(key, openBody(stored));
  }

  /** At the version at which it is judged. Each version has its own watch, and a snapshot must precede its verdict. */
  #bodyOf({ key, applications }: JudgedObject, resource: ResourceRef): LiveBody | undefined {
    const { kinds, store } = this.#live;
    const declaration = (kinds.served(resource)?.versions.length ?? 0) > 1 && applications[0]?.desired.get(key);
    const named = declaration && splitApiVersion(declaredBy(declaration).object.apiVersion).version;
    const coverage = named ? kinds.coverage(resource, named) : undefined;
    return coverage?.kind === "listed" ? store.at(key, coverage.version) : this.#live.body(key);
  }
}

function lastWriteOf({ metadata }: KubeObject): number | undefined {
  const times = metadata.managedFields?.map(({ time, subresource }) =>
    subresource === "status" ? 0 : Date.parse(time ?? "") || 0,
  );
  return Math.max(0, ...(times ?? [])) || undefined;
}
