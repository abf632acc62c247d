import type { Finding } from "@driftline/model";
import { objectSubject } from "../record/keys.ts";
import { recordApplication, recordApplicationList, removeApplication } from "./applications.ts";
import { noteLoss, recordCluster } from "./clusters.ts";
import { endQuietConflicts } from "./conflicts.ts";
import type { Draft } from "./draft.ts";
import { recordObject, recordObjectList, untrackObject } from "./objects.ts";
import { remaskEpisodes, remaskObject } from "./remasks.ts";
import { announceSettledRemovals } from "./removals.ts";

/** The latest time that RFC 3339 can spell. */
const MAX_TIME = Date.UTC(9999, 11, 31);

export interface Findings {
  readonly findings: readonly Finding[];
  /** They begin a restatement of all that the reconciler knows. */
  readonly restates?: boolean;
  /** Some that came before them never arrived. */
  readonly lost?: boolean;
}

/** Adds to the draft whatever the findings say that its state does not know. It does no I/O and reads no clock. */
export function recordFindings(draft: Draft, { findings, restates, lost }: Findings): void {
  const { state } = draft;
  // A collector whose clock is slow may seem to have been last heard before a gap that is long over.
  if (restates) state.restatingSince ??= Math.max(state.heardAt ?? state.at, state.lastGap?.endedAt ?? 0);
  for (const [index, finding] of findings.entries()) {
    if (!Number.isInteger(finding.at) || finding.at > MAX_TIME) throw new RangeError(`${finding.at} is not a time`);
    if (finding.at > state.at) {
      state.at = finding.at;
      state.recent.advanceTo(state.at);
    }
    if (lost && index === 0) noteLoss(draft);
    recordFinding(draft, finding);
  }
}

function recordFinding(draft: Draft, finding: Finding): void {
  const { state } = draft;
  switch (finding.kind) {
    case "cluster":
      recordCluster(draft, finding);
      announceSettledRemovals(draft);
      break;
    case "heard":
      state.heardAt = Math.min(finding.upTo ?? draft.at, draft.at);
      announceSettledRemovals(draft);
      endQuietConflicts(draft);
      break;
    case "application":
      remaskEpisodes(draft, finding);
      recordApplication(draft, finding);
      break;
    case "application-removed":
      removeApplication(draft, finding.name);
      break;
    case "applications-listed":
      recordApplicationList(draft, finding.producer, finding.names);
      break;
    case "object":
      remaskObject(draft, finding);
      recordObject(draft, finding);
      break;
    case "object-untracked":
      untrackObject(draft, objectSubject(state.cluster, finding.resource));
      break;
    case "objects-listed":
      recordObjectList(draft, finding.keys);
      state.restatingSince = null;
      break;
    case "masks":
      draft.masks = { inForce: finding.masks, afterId: state.lastId };
      break;
    case "write-audited":
      draft.auditedWrites.push(finding.write);
      state.auditedAt = Math.max(state.auditedAt ?? 0, Math.ceil(finding.write.completedAt));
      break;
    default:
      throw new TypeError(`a finding of an unknown kind: ${JSON.stringify(finding satisfies never).slice(0, 100)}`);
  }
}
