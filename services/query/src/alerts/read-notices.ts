import type { Conflict, DriftChanged, DriftlineEvent, Episode } from "@driftline/api";
import { highestSeverity, resourceKey, type Severity, type WebhookConfig } from "@driftline/model";
import { newDifferences } from "../acknowledgements/lapse.ts";
import { CONFLICT_GRADE, delayFor, type Grade, gradeOf, wantsType } from "../delivery/filters.ts";
import { listConflicts } from "../read/conflicts.ts";
import { readEpisodeStates } from "../read/episodes.ts";
import { allPages } from "../read/paging.ts";
import type { Reader } from "../read/reader.ts";
import { isFoughtOver } from "./conflicts.ts";
import type { AlertLocation } from "./links.ts";
import { describeDifference, describeDrift, describeEvent } from "./wording.ts";

/** One thing to tell people. */
export interface Notice extends AlertLocation {
  /** Good news has none. */
  readonly severity?: Severity | undefined;
  readonly lines: readonly string[];
  /** The same for the same kind of news of the same fields. */
  readonly topic?: string;
}

const MAX_REPEATS = 5;

type DriftEvent = Extract<DriftlineEvent, { readonly data: DriftChanged }>;

/** What a chat message says of these events, which come in lists of one topic. It may be nothing. */
export async function readNotices(
  reader: Reader,
  webhook: WebhookConfig,
  releases: readonly (readonly DriftlineEvent[])[],
): Promise<Notice[]> {
  // An event has long values cut short and may lack a name, so drift is read from the record: before and after.
  const drifts = releases.flatMap((events) => {
    const [first, last] = [events[0], events.at(-1)];
    return first && last && isDrift(last) ? [{ last, times: [Date.parse(first.time) - 1, Date.parse(last.time)] }] : [];
  });
  const wanted = drifts.flatMap(({ last, times }) => times.map((at) => ({ episode: last.data.episode, at })));
  const states = await readEpisodeStates(reader, wanted);
  const tellsOfConflicts =
    wantsType(webhook, "driftline.conflict.opened") && delayFor(webhook, CONFLICT_GRADE) !== undefined;
  const conflicts =
    tellsOfConflicts && drifts.length > 0
      ? await allPages((page) => listConflicts(reader, { open: true, ...page }))
      : [];

  const ofDrift = new Map<DriftlineEvent, Notice | undefined>();
  for (const [index, { last }] of drifts.entries()) {
    const [before, after] = states.slice(2 * index, 2 * index + 2);
    if (after !== undefined) ofDrift.set(last, driftNotice({ webhook, conflicts, event: last, before, after }));
  }
  const notices = releases.flatMap((events) => {
    const last = events.at(-1);
    return (last && (ofDrift.has(last) ? ofDrift.get(last) : eventNotice(last))) ?? [];
  });
  return withoutRepeats(notices);
}

/** Of many changes to one field the first and the last are told, so that they crowd no other news out of the message. */
function withoutRepeats(notices: readonly Notice[]): Notice[] {
  const runs = new Map<string | undefined, Notice[]>();
  for (const notice of notices) if (!runs.get(notice.topic)?.push(notice)) runs.set(notice.topic, [notice]);
  return notices.flatMap((notice) => {
    const run = runs.get(notice.topic) ?? [];
    if (notice.topic === undefined || run.length <= MAX_REPEATS || notice === run.at(-1)) return notice;
    return notice === run[0] ? { ...notice, lines: [...notice.lines, `… and ${run.length - 2} more times`] } : [];
  });
}

function topicOf({ cluster, application, resource }: Episode, ...what: readonly string[]): string {
  return JSON.stringify([cluster, application, resourceKey(resource), what]);
}

function isDrift(event: DriftlineEvent): event is DriftEvent {
  return event.type.startsWith("driftline.drift.");
}

export function eventNotice(event: DriftlineEvent): Notice {
  return {
    cluster: event.data.cluster,
    application: event.subject,
    severity: severityOf(event),
    lines: describeEvent(event),
  };
}

function severityOf(event: DriftlineEvent): Severity | undefined {
  if (event.type === "driftline.cluster.changed") return event.data.to === "Blind" ? "critical" : undefined;
  if (event.type === "driftline.drift.closed" || event.type === "driftline.conflict.closed") return undefined;
  return gradeOf(event).severity ?? undefined;
}

interface DriftNews {
  readonly webhook: WebhookConfig;
  readonly conflicts: readonly Conflict[];
  readonly event: DriftEvent;
  readonly before: Episode | undefined;
  readonly after: Episode;
}

/** Tells what is new and passes the filters. An episode that has lost a difference is no news. */
function driftNotice({ webhook, conflicts, event, before, after }: DriftNews): Notice | undefined {
  const unfought = after.differences.filter((difference) => !isFoughtOver(conflicts, after, difference));
  if (unfought.length === 0 && after.differences.length > 0) return undefined;
  if (event.type === "driftline.drift.closed") {
    return event.data.ending === "application-removed" || event.data.ending === "superseded"
      ? undefined
      : { ...eventNotice(event), topic: topicOf(after, "ended") };
  }

  // A deploy gets here only once it has been pending for too long, and all of it is then news.
  const isPending = after.cause === "source";
  const isTold = ({ cause, severity }: Grade): boolean => delayFor(webhook, { cause, severity }) === webhook.graceMs;
  const known = before?.differences.filter(isTold) ?? [];
  const news = isPending ? unfought : newDifferences(known, unfought.filter(isTold));
  const isWholeNews = after.differences.length === 0 && (isPending || before === undefined || !isTold(before));
  if (news.length === 0 && !isWholeNews) return undefined;

  const earlier = new Map(before?.differences.map((difference) => [difference.path, difference]));
  const details = news.flatMap((difference) => describeDifference(difference, earlier.get(difference.path)));
  const severity = highestSeverity(news.map((difference) => difference.severity)) ?? after.severity ?? "warning";
  return {
    cluster: after.cluster,
    application: after.application,
    severity,
    lines: [describeDrift(after), ...details],
    topic: topicOf(after, after.status, ...news.map(({ path }) => path)),
  };
}
