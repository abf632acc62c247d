import type { Conflict, Episode } from "@driftline/api";
import type { StringMap, WebhookConfig } from "@driftline/model";
import {
  blindnessDelay,
  CONFLICT_GRADE,
  DELETION_GRADE,
  delayFor,
  isInScope,
  unmanagedSeverities,
} from "../delivery/filters.ts";
import { concernsCluster } from "../delivery/fleet-lookups.ts";
import { listConflicts } from "../read/conflicts.ts";
import { listEpisodes } from "../read/episodes.ts";
import { readLabels } from "../read/latest.ts";
import { allPages } from "../read/paging.ts";
import type { Reader } from "../read/reader.ts";
import { isFoughtOver } from "./conflicts.ts";
import type { AlertLocation } from "./links.ts";
import { readBlindClusters, readDeletedApplications, readUnmanagedObjects, type Trouble } from "./read-troubles.ts";
import { describeConflict, describeDifference, describeDrift, describeEvent } from "./wording.ts";

export interface OpenAlert extends Trouble {
  /** When it has lasted long enough. */
  readonly firesAt: number;
}

const DELETED_FOR_MS = 60 * 60_000;
const MAX_DIFFERENCES = 10;

/** All that the webhook's filters let through, whether or not it has lasted long enough yet. */
export async function readOpenAlerts(reader: Reader, webhook: WebhookConfig): Promise<OpenAlert[]> {
  const alerts: OpenAlert[] = [];
  const labelsOf = labelReader(reader, webhook);
  async function consider(trouble: Trouble, labels?: StringMap): Promise<void> {
    if (!isInScope(webhook, trouble.cluster, trouble.application)) return;
    const delay = delayFor(webhook, { ...trouble, labels: labels ?? (await labelsOf(trouble)) });
    const isHeld = trouble.alertname === "DriftlineDrift" || trouble.alertname === "DriftlineConflict";
    if (delay !== undefined) alerts.push({ ...trouble, firesAt: isHeld && delay > 0 ? trouble.since + delay : 0 });
  }

  const conflicts = await allPages((page) => listConflicts(reader, { open: true, ...page }));
  for (const conflict of conflicts) await consider(conflictTrouble(conflict));
  const alerting = delayFor(webhook, CONFLICT_GRADE) === undefined ? [] : conflicts;
  for (const episode of await allPages((page) => listEpisodes(reader, { open: true, ...page }))) {
    const trouble = driftTrouble(episode, alerting);
    if (trouble !== undefined) await consider(trouble);
  }
  for (const trouble of await readUnmanagedObjects(reader.db, unmanagedSeverities(webhook))) await consider(trouble);
  for (const event of await readDeletedApplications(reader.db, reader.now - DELETED_FOR_MS)) {
    const { cluster, application, labels } = event.data;
    const [since, lines] = [Date.parse(event.time), describeEvent(event)];
    await consider({ alertname: "DriftlineRemoved", cluster, application, ...DELETION_GRADE, since, lines }, labels);
  }
  // A blind cluster may hide drift of any cause and severity.
  for (const trouble of await readBlindClusters(reader.db)) {
    const firesAt = trouble.since + blindnessDelay(webhook);
    if (await concernsCluster(reader, webhook, trouble.cluster)) alerts.push({ ...trouble, firesAt });
  }
  return alerts;
}

function labelReader(
  { db }: Reader,
  { labelSelector }: WebhookConfig,
): (at: AlertLocation) => Promise<StringMap | undefined> {
  const known = new Map<string, StringMap>();
  return async ({ cluster, application }) => {
    if (labelSelector === undefined) return undefined;
    const key = JSON.stringify([cluster, application]);
    const labels = known.get(key) ?? (await readLabels(db, cluster, application));
    known.set(key, labels);
    return labels;
  };
}

function conflictTrouble(conflict: Conflict): Trouble {
  const { cluster, application, resource, path, startedAt } = conflict;
  const [since, lines] = [Date.parse(startedAt), [describeConflict(conflict)]];
  return { alertname: "DriftlineConflict", cluster, application, resource, path, ...CONFLICT_GRADE, since, lines };
}

function driftTrouble(episode: Episode, conflicts: readonly Conflict[]): Trouble | undefined {
  const { cluster, application, resource, cause, severity, openedAt, acknowledgement } = episode;
  const unfought = episode.differences.filter((difference) => !isFoughtOver(conflicts, episode, difference));
  const behind = unfought.filter((difference) => (difference.cause === "source") === (cause === "source"));
  if (acknowledgement !== null || (behind.length === 0 && episode.differences.length > 0)) return undefined;
  // A hand change to what had long awaited a deploy gets its own grace period.
  const awaitedDeploy = [...episode.differences, ...episode.earlier].some(
    (difference) => difference.cause === "source",
  );
  const starts =
    awaitedDeploy && behind.length > 0 ? behind.map((difference) => difference.since ?? openedAt) : [openedAt];
  return {
    alertname: "DriftlineDrift",
    cluster,
    application,
    resource,
    cause: cause ?? "unknown",
    severity: severity ?? "warning",
    since: starts.reduce((first, start) => Math.min(first, Date.parse(start)), Infinity),
    lines: [
      describeDrift(episode),
      ...behind.slice(0, MAX_DIFFERENCES).flatMap((difference) => describeDifference(difference)),
    ],
  };
}
