export function percentile(samples: readonly number[], share: number): number {
  return samples.toSorted((left, right) => left - right)[Math.ceil(samples.length * share) - 1] ?? Number.NaN;
}

export function total(parts: Readonly<Record<string, number>>): number {
  return Object.values(parts).reduce((sum, part) => sum + part, 0);
}

/** `1200 (reconciler 900, query 300)` */
export function breakdown(parts: Readonly<Record<string, number>>, digits = 0): string {
  const each = Object.entries(parts).map(([name, part]) => `${name} ${part.toFixed(digits)}`);
  return `${total(parts).toFixed(digits)} (${each.join(", ")})`;
}

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
