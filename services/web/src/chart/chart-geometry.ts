/** The top of the axis: the least round number that holds the value, and halves to a whole number. */
export function axisTop(most: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  const tops = [1, 2, 4, 6, 8, 10].map((factor) => factor * magnitude);
  return Math.max(tops.find((top) => top >= most) ?? most, 2);
}

/** An SVG path that steps through the values, in a box one unit wide for each, whose height is `top`. */
export function stepPath(values: readonly number[], top: number): string {
  return values.map((value, at) => `${at === 0 ? "M0 " : "V"}${top - value}H${at + 1}`).join("");
}

/** The bucket at a fraction of the chart's width. */
export function bucketAt(fraction: number, buckets: number): number {
  return Math.max(Math.min(Math.floor(fraction * buckets), buckets - 1), 0);
}
