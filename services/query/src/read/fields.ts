import { diffSnapshots } from "@driftline/diff";
import type { FieldChange, KubeObject } from "@driftline/model";

/** What differs between two versions. Where the object exists in only one, that is one change, at the root. */
export function fieldsBetween(from: KubeObject | null, to: KubeObject | null): FieldChange[] {
  if (from !== null && to !== null) return diffSnapshots(from, to);
  if (to !== null) return [{ pointer: "", path: "", change: "added", to }];
  return from === null ? [] : [{ pointer: "", path: "", change: "removed", from }];
}
