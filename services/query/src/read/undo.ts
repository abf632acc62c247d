import { withUndo } from "@driftline/diff";
import { objectSubject } from "@driftline/history";
import type { ResourceVerdict } from "@driftline/model";
import type { Database } from "../store/database.ts";
import { loadSnapshots } from "../store/snapshots.ts";
import { entriesAsOf } from "./latest.ts";

/**
 * A verdict's `undo` goes by the causes that it was judged with. Where history knows others, it would leave a rollback
 * in place, or carry out a pending deploy, so it is made anew from the object as it was at that entry.
 */
export async function withTrueUndo(
  db: Database,
  cluster: string,
  resources: readonly { readonly judged: ResourceVerdict; readonly shown: ResourceVerdict }[],
  asOf: { readonly id: number; readonly at: number },
): Promise<ResourceVerdict[]> {
  const corrected = resources.flatMap(({ judged, shown }) => (causesOf(judged) === causesOf(shown) ? [] : shown));
  const wanted = corrected.map((verdict) => ({ subject: objectSubject(cluster, verdict), at: asOf.at }));
  const hashes = (await entriesAsOf(db, wanted, asOf.id)).map(({ snapshot }) => snapshot ?? "");
  const snapshots = await loadSnapshots(db, hashes.filter(Boolean));
  const objects = hashes.map((hash) => snapshots.get(hash));
  const revised = new Map(
    corrected.map((verdict, place) => [verdict, withUndo({ ...verdict, undo: undefined }, objects[place])]),
  );
  return resources.map(({ shown }) => revised.get(shown) ?? shown);
}

function causesOf({ cause, differences = [] }: ResourceVerdict): string {
  return [cause, ...differences.map((difference) => difference.cause)].join();
}
