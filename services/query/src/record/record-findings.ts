import type { Finding } from "@driftline/model";
import { recordApplication, recordApplicationList, removeApplication } from "./applications.ts";
import { noteLoss, recordCluster } from "./clusters.ts";
import type { Draft } from "./draft.ts";
import { objectSubject } from "./keys.ts";
import { recordObject, recordObjectList, untrackObject } from "./objects.ts";

/** The latest time that RFC 3339 can spell. */
const MAX_TIME = Date.UTC(9999, 11, 31);

export interface Findings {
  readonly findings: readonly Finding[];
  /** They begin a restatement of all that the reconciler knows. */
  readonly restates?: boolean;
  /** Some that came before them never arrived. */
  readonly lost?: boolean;
}

/** Adds to the draft whatever the findings say that its digest does not know. It does no I/O and reads no clock. */
export function recordFindings(draft: Draft, { findings, restates, lost }: Findings): void {
  const { digest } = draft;
  if (restates) digest.restatingSince ??= digest.heardAt ?? digest.at;
  for (const [index, finding] of findings.entries()) {
    if (!Number.isInteger(finding.at) || finding.at > MAX_TIME) throw new RangeError(`${finding.at} is not a time`);
    if (finding.at > digest.at) {
      digest.at = finding.at;
      // Clearing an old `Map` makes garbage that only a full collection frees.
      if (digest.fresh.size > 0) digest.fresh = new Map();
    }
    if (lost && index === 0) noteLoss(draft);
    recordFinding(draft, finding);
  }
}

function recordFinding(draft: Draft, finding: Finding): void {
  const { digest } = draft;
  switch (finding.kind) {
    case "cluster":
      recordCluster(draft, finding);
      break;
    case "heard":
      digest.heardAt = draft.at;
      break;
    case "application":
      recordApplication(draft, finding);
      break;
    case "application-removed":
      removeApplication(draft, finding.name);
      break;
    case "applications-listed":
      recordApplicationList(draft, finding.producer, finding.names);
      break;
    case "object":
      recordObject(draft, finding);
      break;
    case "object-untracked":
      untrackObject(draft, objectSubject(digest.cluster, finding.resource));
      break;
    case "objects-listed":
      recordObjectList(draft, finding.keys);
      digest.restatingSince = null;
      break;
    case "write-audited":
      draft.auditedWrites.push(finding.write);
      digest.auditedAt = Math.max(digest.auditedAt ?? 0, Math.ceil(finding.write.completedAt));
      break;
    default:
      throw new TypeError(`a finding of an unknown kind: ${JSON.stringify(finding satisfies never).slice(0, 100)}`);
  }
}
