const CAPACITY = 2_000;

/** Remembers what is made of each text. It is bounded, because clusters bring patterns and names of their own. */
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
