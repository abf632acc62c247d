import { matchesGlob } from "@driftline/rules";

/** The lengths of each beginning of the path that the pattern matches, step by step. `**` is any number of steps. */
export function matchedLengths(pattern: readonly string[], path: readonly string[]): number[] {
  let lengths = [0];
  for (const step of pattern) {
    const [shortest] = lengths;
    if (shortest === undefined) break;
    lengths =
      step === "**"
        ? Array.from({ length: path.length - shortest + 1 }, (_, more) => shortest + more)
        : lengths.filter((at) => at < path.length && matchesGlob(step, path[at] ?? "")).map((at) => at + 1);
  }
  return lengths;
}

export function matchesPath(pattern: string, path: string): boolean {
  const steps = path.split("/");
  return matchedLengths(pattern.split("/"), steps).includes(steps.length);
}
