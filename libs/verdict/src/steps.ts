import type { Finding } from "@driftline/model";

/**
 * Findings, a few at a time. The work is done as they are taken, so a caller can do other things in between, and must
 * take them all before it asks anything else of the fold.
 */
export type Steps = Generator<readonly Finding[], void>;

/** Takes all the steps in one go. */
export function allFindings(steps: Steps): Finding[] {
  const findings: Finding[] = [];
  for (const step of steps) findings.push(...step);
  return findings;
}
