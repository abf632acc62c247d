import type { UnmanagedObject } from "@driftline/api";
import type { ClusterVerdict, Report } from "@driftline/model";
import { counted, someOf } from "../terminal/words.ts";

/** All that one pass found. It is what `diff -o json` prints. */
export interface Outcome {
  readonly applications: readonly Report[];
  readonly clusters: readonly Omit<ClusterVerdict, "unusedRules">[];
  readonly unmanaged: readonly UnmanagedObject[];
  /** The top-level and cluster rules that match nothing on any cluster. */
  readonly unusedRules: readonly string[];
  /** What the input could not tell. */
  readonly caveats: readonly string[];
  /** The revision or the working copy that was judged in place of the source. */
  readonly proposal?: string;
}

export function unreadClusters({ clusters }: Outcome): Outcome["clusters"] {
  return clusters.filter(({ state }) => state !== "Watching");
}

/** `3 applications on 2 clusters` */
export function describeScope({ applications, clusters }: Outcome): string {
  const where = clusters.length === 1 ? clusters[0]?.name : counted(clusters.length, "cluster");
  return `${counted(applications.length, "application")} on ${where}`;
}

const MOST_CLUSTER_PROBLEMS = 5;
const FORBIDDEN_KIND = /^(\w+) .*answered 403/;

/** What could not be known, beyond what each application says of itself. */
export function blindSpots({ clusters, caveats }: Outcome, all: boolean): string[] {
  const ofClusters = clusters.flatMap(({ name, state, reason, problems }) => [
    ...(state === "Watching" ? [] : [`Cluster ${name} could not be read${reason === null ? "." : `: ${reason}`}`]),
    ...(all ? problems : foldProblems(problems)).map((problem) => `${name}: ${problem}`),
  ]);
  return [...ofClusters, ...caveats];
}

/** An account with few rights is refused dozens of kinds, all for one cause. */
function foldProblems(problems: readonly string[]): string[] {
  const forbidden = problems.flatMap((problem) => FORBIDDEN_KIND.exec(problem)?.[1] ?? []);
  const others = problems.filter((problem) => !FORBIDDEN_KIND.test(problem));
  const left = others.length - MOST_CLUSTER_PROBLEMS;
  return [
    ...(forbidden.length > 0
      ? [`this account may not list ${someOf(forbidden)}; \`driftline doctor\` says what to grant`]
      : []),
    ...others.slice(0, MOST_CLUSTER_PROBLEMS),
    ...(left > 0 ? [`and ${left} more (-o wide)`] : []),
  ];
}
