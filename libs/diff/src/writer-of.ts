import { isJsonObject, type JsonObject, type KubeObject, type ManagedFieldsEntry } from "@driftline/model";
import { managedFieldsOf } from "./evidence/field-set.ts";

/**
 * The field manager whose write turned one version of an object into the next: the one that gained a field, else the
 * one whose time moved on. A removal records no manager, and neither does a second write within the same second.
 */
export function writerOf(previous: KubeObject | undefined, current: KubeObject): string | undefined {
  const entries = managedFieldsOf(current).filter(({ subresource }) => subresource !== "status");
  // An object that is first seen after several writes was made by its earliest writer.
  if (previous === undefined) return entries.toSorted(byTime)[0]?.manager;

  const earlier = new Map(managedFieldsOf(previous).map((entry) => [identityOf(entry), entry]));
  const before = entries.map((entry) => earlier.get(identityOf(entry)));
  const gained = entries.filter((entry, at) => exceeds(entry.fieldsV1, before[at]?.fieldsV1));
  const touched = entries.filter((entry, at) => entry.time !== before[at]?.time);
  const writers = [...gained, ...touched].filter(({ manager }) => manager !== "before-first-apply");
  return writers.reduce<ManagedFieldsEntry | undefined>(
    (latest, entry) => (latest === undefined || byTime(entry, latest) > 0 ? entry : latest),
    undefined,
  )?.manager;
}

function identityOf({ manager, operation, apiVersion, subresource }: ManagedFieldsEntry): string {
  return `${operation} ${subresource} ${operation === "Apply" ? "" : apiVersion} ${manager}`;
}

function byTime({ time: left = "" }: ManagedFieldsEntry, { time: right = "" }: ManagedFieldsEntry): number {
  return Number(left > right) - Number(left < right);
}

function exceeds(fields: JsonObject | undefined, earlier: JsonObject | undefined): boolean {
  if (earlier === undefined) return true;
  if (fields === earlier) return false;
  for (const step in fields) {
    const child = fields[step];
    const old = earlier[step];
    // A container's own claim is written `.` beside other claims, and as an empty set once they are gone.
    if (step !== "." && (!isJsonObject(old) || (isJsonObject(child) && exceeds(child, old)))) return true;
  }
  return false;
}
