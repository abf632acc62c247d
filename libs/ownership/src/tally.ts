/** Counts by name. A name that falls back to zero is forgotten. */
export class Tally {
  readonly #counts = new Map<string, number>();

  get counts(): ReadonlyMap<string, number> {
    return this.#counts;
  }

  add(name: string, step: number): void {
    const count = (this.#counts.get(name) ?? 0) + step;
    if (count === 0) this.#counts.delete(name);
    else this.#counts.set(name, count);
  }
}
