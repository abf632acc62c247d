import { getOwn, isJsonObject, type Json } from "@driftline/model";
import type { Evidence } from "../evidence/evidence.ts";
import { sameMeaning } from "../meaning/fingerprint.ts";
import type { Place } from "../place.ts";
import { defaultOf } from "../shape/shape.ts";

/**
 * What the server may have put in the place. A computed default is asked of both sides, since it stays as it was
 * when what it came from changes: a new image tag does not change the pull policy.
 */
export function defaultsAt(place: Place, evidence: Evidence): Json[] {
  const { parent, step, field } = place;
  if (parent === undefined || typeof step !== "string") return [];
  const found: (Json | undefined)[] = [];
  if (typeof field.default !== "function") found.push(field.default);
  else if (isJsonObject(parent.live)) {
    const declared = isJsonObject(parent.desired) ? parent.desired : parent.live;
    found.push(defaultOf(field, { self: parent.live, declared, root: evidence.live }));
    if (declared !== parent.live) found.push(defaultOf(field, { self: declared, declared, root: evidence.desired }));
  }
  if (parent.desired === undefined || typeof parent.field.default === "function") {
    for (const outer of defaultsAt(parent, evidence)) if (isJsonObject(outer)) found.push(getOwn(outer, step));
  }
  return found.filter((value) => value !== undefined);
}

export function holdsDefault(place: Place, evidence: Evidence): boolean {
  return defaultsAt(place, evidence).some((value) => sameMeaning(value, place.live, place.field, evidence.live));
}
