/** Sets of values by key. Most keys have one value, which is kept without a set to save memory. */
export class MultiMap<Value extends string | object> {
  readonly #single = new Map<string, Value>();
  readonly #several = new Map<string, Set<Value>>();

  add(key: string, value: Value): void {
    const only = this.#single.get(key);
    if (only === value || this.#several.get(key)?.add(value)) return;
    if (only === undefined) {
      this.#single.set(key, value);
    } else {
      this.#single.delete(key);
      this.#several.set(key, new Set([only, value]));
    }
  }

  delete(key: string, value: Value): void {
    if (this.#single.get(key) === value) this.#single.delete(key);
    const values = this.#several.get(key);
    if (values?.delete(value) && values.size === 0) this.#several.delete(key);
  }

  has(key: string): boolean {
    return this.#single.has(key) || this.#several.has(key);
  }

  /** A copy, so the map may change while it is read. */
  get(key: string): Value[] {
    const only = this.#single.get(key);
    if (only !== undefined) return [only];
    const values = this.#several.get(key);
    return values === undefined ? [] : [...values];
  }
}
