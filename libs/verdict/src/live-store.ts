import type { KubeObject } from "@driftline/model";
import { type Packed, pack, unpack } from "./packed.ts";

export interface LiveBody {
  readonly object: KubeObject;
  readonly lastApplied?: KubeObject;
  readonly metadataOnly?: boolean;
}

interface StoredVersion {
  readonly version: string;
  readonly body: Packed<LiveBody>;
  readonly epoch: number;
}

/** The bodies of live objects, one for each watched version. */
export class LiveStore {
  readonly #objects = new Map<string, readonly StoredVersion[]>();
  /** An object is stored, judged and snapshotted in a row, so it is unpacked at most once. */
  #latest: { readonly packed: Packed<LiveBody>; readonly body: LiveBody } | undefined;

  keys(): Iterable<string> {
    return this.#objects.keys();
  }

  /** The body as it is kept, which tells cheaply whether it has changed. */
  packed(key: string, version: string): Packed<LiveBody> | undefined {
    return this.#objects.get(key)?.find((held) => held.version === version)?.body;
  }

  put(key: string, version: string, body: LiveBody, epoch: number): void {
    const stored = this.#objects.get(key) ?? [];
    const packed = pack(body);
    const others = stored.filter((held) => held.version !== version);
    this.#objects.set(key, others.concat({ version, body: packed, epoch }));
    this.#latest = { packed, body };
  }

  /** Drops the versions that `isGone` picks, and returns whether there were any. */
  remove(key: string, isGone: (held: { readonly version: string; readonly epoch: number }) => boolean): boolean {
    const stored = this.#objects.get(key) ?? [];
    const kept = stored.filter((held) => !isGone(held));
    if (kept.length === stored.length) return false;
    if (kept.length === 0) this.#objects.delete(key);
    else this.#objects.set(key, kept);
    return true;
  }

  at(key: string, version: string): LiveBody | undefined {
    return this.#open(this.packed(key, version));
  }

  /** At the preferred version, or at whichever is there. */
  any(key: string, preferredOf: (key: string) => string | undefined): LiveBody | undefined {
    const stored = this.#objects.get(key) ?? [];
    const preferred = stored.length > 1 ? this.packed(key, preferredOf(key) ?? "") : undefined;
    return this.#open(preferred ?? stored[0]?.body);
  }

  #open(packed: Packed<LiveBody> | undefined): LiveBody | undefined {
    if (packed === undefined) return undefined;
    if (this.#latest?.packed !== packed) this.#latest = { packed, body: unpack(packed) };
    return this.#latest.body;
  }
}
