import { createHash } from "node:crypto";

/** The same seed gives the same choices. */
export class Random {
  readonly #seed: string;
  #draws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** For a user whose number of draws depends on timing, and must not shift the choices of others. */
  fork(): Random {
    return new Random(`${this.#seed}/${this.#draws++}`);
  }

  /** From `min` up to, but not including, `max`. */
  between(min: number, max: number): number {
    const digest = createHash("sha256")
      .update(`${this.#seed} ${this.#draws++}`)
      .digest();
    return min + (digest.readUInt32BE() % (max - min));
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[this.between(0, items.length)];
    if (item === undefined) throw new Error("there is nothing to pick from");
    return item;
  }

  shuffle<Item>(items: readonly Item[]): Item[] {
    const ranked = items.map((item) => ({ item, rank: this.between(0, 2 ** 30) }));
    return ranked.sort((left, right) => left.rank - right.rank).map(({ item }) => item);
  }
}
