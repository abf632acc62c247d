import { type FieldSets, type JsonObject, joinFieldSets, jsonEqual, type KubeObject } from "@driftline/model";
import { type Packed, pack, unpack } from "../packing/packed.ts";
import { packFieldSet, unpackFieldSet } from "../packing/shared-field-sets.ts";
import type { Masks } from "./masks.ts";

export interface LiveBody {
  readonly object: KubeObject;
  readonly lastApplied?: KubeObject;
  readonly metadataOnly?: boolean;
}

/** An object at one version, as it is kept. */
export interface StoredBody {
  readonly version: string;
  /** The latest in which it was stated. */
  epoch: number;
  readonly body: Packed<LiveBody>;
  readonly fieldSets: FieldSets<Packed<JsonObject>> | undefined;
}

export function openBody({ body, fieldSets }: StoredBody): LiveBody {
  return withFieldSets(unpack(body), fieldSets);
}

function withFieldSets(body: LiveBody, fieldSets: StoredBody["fieldSets"]): LiveBody {
  if (!fieldSets) return body;
  const { object, lastApplied, metadataOnly } = body;
  return { object: joinFieldSets(object, fieldSets, unpackFieldSet), lastApplied, metadataOnly };
}

/** The bodies of live objects, one for each watched version. */
export class LiveStore {
  readonly #masks: Masks;
  readonly #objects = new Map<string, readonly StoredBody[]>();
  /** An object is stored, judged and snapshotted in a row, so it is unpacked at most once. */
  #latest: { readonly stored: StoredBody; readonly body: LiveBody } | undefined;

  constructor(masks: Masks) {
    this.#masks = masks;
  }

  keys(): Iterable<string> {
    return this.#objects.keys();
  }

  stored(key: string, version: string): StoredBody | undefined {
    return this.#objects.get(key)?.find((held) => held.version === version);
  }

  /** Returns what was held if that is the same. To replace it would turn the whole heap over at each epoch. */
  put(key: string, version: string, epoch: number, body: LiveBody, texts: FieldSets<string> | undefined): StoredBody {
    const fieldSets = texts?.map((text) => (text === null ? null : packFieldSet(text)));
    const stored = { version, epoch, body: pack(body), fieldSets };
    const earlier = this.stored(key, version);
    if (earlier?.body === stored.body && jsonEqual(earlier.fieldSets, fieldSets)) {
      earlier.epoch = epoch;
      return earlier;
    }
    this.#latest = { stored, body: withFieldSets(body, fieldSets) };
    const others = (this.#objects.get(key) ?? []).filter((held) => held.version !== version);
    this.#objects.set(key, others.concat(stored));
    return stored;
  }

  /** Drops the versions that `isGone` picks, and returns whether there were any. */
  remove(key: string, isGone: (held: StoredBody) => boolean): boolean {
    const stored = this.#objects.get(key) ?? [];
    const kept = stored.filter((held) => !isGone(held));
    if (kept.length === stored.length) return false;
    if (kept.length === 0) this.#objects.delete(key);
    else this.#objects.set(key, kept);
    return true;
  }

  at(key: string, version: string): LiveBody | undefined {
    return this.#open(key, this.stored(key, version));
  }

  /** At the preferred version, or at whichever is there. */
  any(key: string, preferredOf: (key: string) => string | undefined): LiveBody | undefined {
    const stored = this.#objects.get(key) ?? [];
    const preferred = stored.length > 1 ? this.stored(key, preferredOf(key) ?? "") : undefined;
    return this.#open(key, preferred ?? stored[0]);
  }

  #open(key: string, stored: StoredBody | undefined): LiveBody | undefined {
    if (stored === undefined) return undefined;
    if (this.#latest?.stored !== stored) this.#latest = { stored, body: openBody(stored) };
    return this.#masks.live(key, this.#latest.body);
  }
}
