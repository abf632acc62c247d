const CAPACITY = 2_000;

/** Remembers what patterns compile to. It is bounded, because discovered applications bring patterns of their own. */
export function memoize<T>(compile: (text: string) => T): (text: string) => T {
  const known = new Map<string, { readonly value: T }>();
  return (text) => {
    let entry = known.get(text);
    if (!entry) {
      if (known.size >= CAPACITY) known.clear();
      entry = { value: compile(text) };
      known.set(text, entry);
    }
    return entry.value;
  };
}
