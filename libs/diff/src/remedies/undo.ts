import {
  type Difference,
  holdsRedacted,
  isDrift,
  type KubeObject,
  type ResourceVerdict,
  type Step,
  type Undo,
  valueAt,
} from "@driftline/model";
import { isImmutable } from "./immutable.ts";
import { locateDifference } from "./locate-difference.ts";
import { undoPatch } from "./undo-patch.ts";

const MOST_PATHS_NAMED = 5;

const DELETED = "It is not in the cluster, and a patch cannot create it. Deploy the application again.";
const LEFT_OVER = "The source does not have it. Delete it, once you are sure that nothing needs it.";

const BEING_DELETED = "a deletion cannot be called off. Let it finish, and deploy the application again";
const NOT_STORED = "the server does not store this field, so no patch can set it. Correct the source";
const NO_RECORD = "nothing says whether the cluster or the source changed. A deploy sets the source's value";
const NO_SOURCE = "the source's value is not known. Deploy the application again";
const MASKED_ADDITION = "the value is masked, so a patch cannot test it. Remove it by hand";
const MASKED = "the value is masked, so a patch can neither test nor restore it. Deploy the application again";
const IMMUTABLE =
  "the server does not let this field change. Delete the object and deploy it again, or change the source";
const HOLDS_PENDING = "the list also holds a change that is not deployed yet. A deploy restores its order";

/** The verdict with the way to take back its drift. Drift that only awaits a deploy has none. */
export function withUndo(verdict: ResourceVerdict, live: KubeObject | undefined): ResourceVerdict {
  const undo = isDrift(verdict.status) ? undoOf(verdict, live) : undefined;
  return undo ? { ...verdict, undo } : verdict;
}

function undoOf({ status, cause, differences = [] }: ResourceVerdict, live: KubeObject | undefined): Undo | undefined {
  if (status !== "Modified")
    return cause === "source" ? undefined : { manual: status === "Missing" ? DELETED : LEFT_OVER };
  const pending = differences.filter((difference) => difference.cause === "source");
  if (live === undefined || pending.length === differences.length) return undefined;

  const patchable: Difference[] = [];
  const pathsByObstacle = new Map<string, string[]>();
  for (const difference of differences) {
    if (difference.cause === "source") continue;
    const obstacle = obstacleTo(difference, live, pending);
    if (obstacle === undefined) patchable.push(difference, ...companionsOf(difference, live));
    else if (!pathsByObstacle.get(obstacle)?.push(difference.path)) pathsByObstacle.set(obstacle, [difference.path]);
  }
  const manual = [...pathsByObstacle].map(([obstacle, paths]) => `${namePaths(paths)}: ${obstacle}.`).join(" ");
  return {
    ...(patchable.length > 0 && { patch: undoPatch(live, patchable), apiVersion: live.apiVersion }),
    ...(manual !== "" && { manual }),
  };
}

function obstacleTo(difference: Difference, live: KubeObject, pending: readonly Difference[]): string | undefined {
  const { steps = [], pointer, path, change, cause, desired } = difference;
  if (pointer === "/metadata/deletionTimestamp") return BEING_DELETED;
  if (change === "removed" && difference.onDeploy === "left") return NOT_STORED;
  if (cause === "unknown") return NO_RECORD;
  if (change !== "added" && desired === undefined) return NO_SOURCE;
  if (isImmutable(live, steps)) return IMMUTABLE;
  if (holdsRedacted([path, desired ?? null, difference.live ?? null]))
    return change === "added" ? MASKED_ADDITION : MASKED;
  if (Array.isArray(desired) && pending.some((other) => other.pointer.startsWith(`${pointer}/`))) return HOLDS_PENDING;
  return undefined;
}

/** Fields that the server fills in beside another, and that would bring its old value back or make the patch invalid. */
function companionsOf(difference: Difference, live: KubeObject): Difference[] {
  const { steps = [], desired } = difference;
  const [parent, name] = steps.slice(-2);
  const drop = (sibling: string): Difference[] => {
    const around = (locateDifference(live, difference) ?? []).slice(0, -1);
    const value = valueAt(live, [...around, sibling]);
    const beside: Step[] = [...steps.slice(0, -1), sibling];
    return value === undefined ? [] : [{ ...difference, steps: beside, change: "added", live: value }];
  };
  if (name === "serviceAccountName" && desired === undefined) return drop("serviceAccount");
  const isStrategy = name === "type" && (parent === "strategy" || parent === "updateStrategy");
  return isStrategy && (desired === "Recreate" || desired === "OnDelete") ? drop("rollingUpdate") : [];
}

function namePaths(paths: readonly string[]): string {
  const left = paths.length - MOST_PATHS_NAMED;
  return paths.slice(0, MOST_PATHS_NAMED).join(", ") + (left > 0 ? ` and ${left} more` : "");
}
