import {
  type ApplicationVerdict,
  type Difference,
  NO_RESOURCES,
  RESOURCE_STATUSES,
  type ResourceCounts,
  type ResourceRef,
  resourceKey,
} from "@driftline/model";
import type { ApplicationRow, AttributionRow, ChangeRow, EpisodeRow, GapRow, HeadRow } from "../store/tables.ts";
import type { Entry, EpisodeStatement, ObjectStatement } from "./entry.ts";
import { END_OF_TIME, objectParent, partitionOf, SUBJECT_LENGTH, searchKey, subjectOf } from "./keys.ts";

/** An episode joins the groups of its first so many differences. */
const MAX_GROUPS = 50;

export interface Projection {
  readonly heads: readonly HeadRow[];
  readonly applications: readonly ApplicationRow[];
  readonly gaps: readonly GapRow[];
  readonly changes: readonly ChangeRow[];
  /** The episodes that were stored before, whose rows give way to those in `episodes`. */
  readonly replacedEpisodes: readonly number[];
  readonly episodes: readonly EpisodeRow[];
  readonly attributions: readonly AttributionRow[];
}

/** The rows that a run of entries comes to. The writer and `rebuild` both go through here, in runs of any length. */
export function project(entries: readonly Entry[]): Projection {
  const heads = new Map<string, HeadRow>();
  const applications = new Map<string, ApplicationRow>();
  const gaps = new Map<number, GapRow>();
  const changes: ChangeRow[] = [];
  const replacedEpisodes = new Set<number>();
  const episodes = new Map<number, EpisodeRow[]>();
  const attributions = new Map<number, AttributionRow>();

  for (const { id: entry, subject, at, statement } of entries) {
    const setHead = (parent: string, fingerprint: string | undefined, sortKey: string | null = null): void => {
      heads.set(subject, {
        subject,
        parent,
        entry,
        first_at: heads.get(subject)?.first_at ?? at,
        ended_at: fingerprint === undefined ? at : END_OF_TIME,
        fingerprint: fingerprint ?? "",
        sort_key: sortKey,
      });
    };
    const setApplication = (
      cluster: string,
      name: string,
      state: Pick<ApplicationRow, "sync" | "drift_since" | "counts">,
    ): void => {
      applications.set(subject, { subject, cluster: searchKey(cluster), name: searchKey(name), entry, ...state });
    };

    switch (statement.kind) {
      case "cluster":
        break;
      case "gap": {
        const { id, cluster, startedAt, endedAt } = statement;
        gaps.set(id, { id, cluster: searchKey(cluster), entry, started_at: startedAt, ended_at: endedAt });
        break;
      }
      case "application": {
        const { verdict, driftSince } = statement;
        const shown = shownCounts(verdict);
        const counts = RESOURCE_STATUSES.map((status) => shown[status]);
        setApplication(verdict.cluster, verdict.name, { sync: verdict.sync, drift_since: driftSince, counts });
        break;
      }
      case "application-removed":
        setApplication(statement.cluster, statement.name, { sync: null, drift_since: null, counts: [] });
        break;
      case "resource":
        setHead(subject.slice(0, SUBJECT_LENGTH), statement.fingerprint);
        break;
      case "resource-dropped":
        setHead(subject.slice(0, SUBJECT_LENGTH), undefined);
        break;
      case "object":
      case "object-absent": {
        const unmanaged = statement.unmanaged !== undefined;
        const sortKey = unmanaged ? searchKey(resourceKey(statement.resource)) : null;
        setHead(objectParent(partitionOf(entry), unmanaged), statement.fingerprint, sortKey);
        if (statement.change !== "observed") changes.push(...changeRows(entry, at, statement));
        break;
      }
      case "object-untracked":
        setHead(objectParent(partitionOf(entry), false), undefined);
        break;
      case "episode":
        if (statement.id !== entry) replacedEpisodes.add(statement.id);
        episodes.set(statement.id, episodeRows(entry, statement));
        break;
      case "attribution": {
        const { version, versionAt, user } = statement;
        attributions.set(version, { version, entry, at: versionAt, user_name: user && searchKey(user) });
        break;
      }
      default:
        statement satisfies never;
    }
  }
  return {
    heads: [...heads.values()],
    applications: [...applications.values()],
    gaps: [...gaps.values()],
    changes,
    replacedEpisodes: [...replacedEpisodes],
    episodes: [...episodes.values()].flat(),
    attributions: [...attributions.values()],
  };
}

/** Out of sight, every resource counts as `Unknown`. */
export function shownCounts({ judged, counts }: ApplicationVerdict): ResourceCounts {
  if (judged) return counts;
  return { ...NO_RESOURCES, Unknown: RESOURCE_STATUSES.reduce((sum, status) => sum + counts[status], 0) };
}

/** The id of the group of like drift that a difference belongs to, or an episode that has none. */
export function groupOf({ resource, status }: EpisodeStatement, difference: Difference | undefined): string {
  return subjectOf(resource.group, resource.kind, status, difference?.path ?? null, difference?.manager ?? null);
}

function placeOf(
  cluster: string,
  { kind, namespace, name }: ResourceRef,
): Pick<ChangeRow, "cluster" | "kind" | "namespace" | "name"> {
  return { cluster: searchKey(cluster), kind: searchKey(kind), namespace: searchKey(namespace), name: searchKey(name) };
}

function managerKey(manager: string | undefined): string | null {
  return manager === undefined ? null : searchKey(manager);
}

function changeRows(
  id: number,
  at: number,
  { cluster, resource, applications, manager }: ObjectStatement,
): ChangeRow[] {
  const shared = { id, at, ...placeOf(cluster, resource), manager: managerKey(manager) };
  return (applications.length > 0 ? applications : [""]).map((name) => ({ ...shared, application: searchKey(name) }));
}

function episodeRows(entry: number, episode: EpisodeStatement): EpisodeRow[] {
  const { id, status, differences, versions, openedBy } = episode;
  const open = episode.closedAt === null;
  const shared = {
    id,
    at: episode.openedAt,
    closed_at: episode.closedAt,
    entry,
    status,
    application: searchKey(episode.application),
    ...placeOf(episode.cluster, episode.resource),
  };
  const rows = new Map<string, EpisodeRow>();
  const groups = new Set<string>();
  function add(manager: string | undefined, version: number | null, wanted: string | null): void {
    // A group counts its rows, so an episode has one for it at most.
    const group = wanted !== null && !groups.has(wanted) ? wanted : null;
    if (group !== null) groups.add(group);
    const key = `${version} ${group} ${manager}`;
    if (!rows.has(key))
      rows.set(key, { ...shared, ordinal: rows.size, version, manager: managerKey(manager), drift_group: group });
  }

  for (const [index, difference] of differences.entries()) {
    add(difference.manager, versions[index] ?? null, open && index < MAX_GROUPS ? groupOf(episode, difference) : null);
  }
  if (differences.length === 0) add(undefined, openedBy, open ? groupOf(episode, undefined) : null);
  else if (openedBy !== null && !versions.includes(openedBy)) add(undefined, openedBy, null);
  return [...rows.values()];
}
