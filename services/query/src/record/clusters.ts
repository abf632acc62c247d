import { isDeepStrictEqual } from "node:util";
import type { Finding } from "@driftline/model";
import { openGap } from "./digest.ts";
import type { Draft } from "./draft.ts";
import type { GapStatement } from "./entry.ts";
import { numberedSubject } from "./keys.ts";

const LOSS = "some of what was observed did not reach history";

export function recordCluster(draft: Draft, { verdict, blindSince }: Extract<Finding, { kind: "cluster" }>): void {
  const { digest, at } = draft;
  const { status } = digest;
  const { state, reason } = verdict;
  const from = status?.verdict.state ?? "Connecting";
  // A reconciler that has lost its log knows nothing of the retirement, and has never had the cluster in sight.
  if (from === "Retired" && state !== "Watching" && blindSince === undefined) return;
  const wasNew = status?.isNew ?? true;
  const isNew = wasNew && state === "Connecting";

  const gap = openGap(digest);
  if (state === "Watching") {
    if (gap !== undefined) stateGap(draft, { ...gap, endedAt: at });
    digest.heardAt = at;
  } else if (gap === undefined && !isNew) {
    beginGap(draft, blindSince ?? digest.heardAt ?? status?.since ?? at, null, reason ?? state);
  }

  if (status !== undefined && isDeepStrictEqual(status.verdict, verdict)) return;
  digest.status = {
    kind: "cluster",
    verdict,
    since: status !== undefined && from === state ? status.since : at,
    isNew,
  };
  draft.append(numberedSubject("cluster", digest.partition), digest.status);
  if (from !== state && !(wasNew && state === "Watching")) {
    draft.announce({ type: "driftline.cluster.changed", data: { cluster: digest.cluster, from, to: state, reason } });
  }
}

/** The gap in which a change came about, if it was found afterwards and not seen as it happened. */
export function gapOfChange(draft: Draft, relisted: boolean): GapStatement | undefined {
  const { digest } = draft;
  if (!relisted && digest.restatingSince === null) return openGap(digest);
  return knownGap(draft) ?? noteLoss(draft);
}

/** The gap that is open, or that the present relist or restatement makes up for. */
export function knownGap({ digest, at }: Draft): GapStatement | undefined {
  const { lastGap, restatingSince } = digest;
  if (lastGap === undefined || lastGap.endedAt === null) return lastGap;
  return lastGap.endedAt === at || (restatingSince !== null && lastGap.endedAt > restatingSince) ? lastGap : undefined;
}

/** Records the time since the cluster was last heard of as a gap, though the reconciler may have had it in sight. */
export function noteLoss(draft: Draft): GapStatement | undefined {
  const { digest, at } = draft;
  if (digest.heardAt === null || openGap(digest) !== undefined) return openGap(digest);
  return beginGap(draft, digest.restatingSince ?? digest.heardAt, at, LOSS);
}

function beginGap(draft: Draft, since: number, endedAt: number | null, reason: string): GapStatement {
  const { cluster, lastGap } = draft.digest;
  // Gaps do not overlap, and none begins after it is known of.
  const startedAt = Math.min(Math.max(since, lastGap?.endedAt ?? 0), draft.at);
  return stateGap(draft, { kind: "gap", id: draft.nextId, cluster, startedAt, endedAt, reason });
}

function stateGap(draft: Draft, gap: GapStatement): GapStatement {
  draft.digest.lastGap = gap;
  draft.append(numberedSubject("gap", gap.id), gap);
  return gap;
}
