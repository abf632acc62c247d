/** Rule 2: a value that only the live object has, and that is no default, mark or marker. */
import { isJsonArray } from "@driftline/model";
import type { Evidence } from "../evidence/evidence.ts";
import type { Claim } from "../evidence/ownership.ts";
import { isEmpty, isVoid } from "../meaning/fingerprint.ts";
import type { Place } from "../place.ts";
import { listShapeOf, objectShapeOf } from "../shape/shape.ts";
import { heldBy, sendersOf } from "./attribution.ts";
import { isReplicas } from "./by-field.ts";
import { FILLED, INJECTED_BUNDLE, isVolatile, VOLATILE } from "./declared.ts";
import { dismiss, drift, type Ruling } from "./ruling.ts";

const SCALED = drift("The source leaves replicas to the default, and no autoscaler targets the workload.");
const BY_PERSON = drift("A person added it, and the source does not declare it.");
const DROPPED = drift("The deploy tool applied it, and the source no longer declares it.");
const ZERO_CHANGED = drift("The source declares an empty or zero value here, which no longer holds.");
const GROWN = drift("The source declares the whole of what holds it, and nothing shows that a controller added it.");

const ON_APPLY = dismiss("admission", "It was not in what was applied: the server or admission added it.");
const UNOWNED = dismiss("admission", "No manager owns it: the server or admission added it.");
const BY_CONTROLLER = dismiss("controller", "A controller added it.");
const NO_OWNERS = dismiss(
  "unattributed",
  "Nothing records who added it.",
  "The object's managedFields are missing or were reset, so a field added by hand cannot be told from a controller's.",
);
const NO_SCHEMA = dismiss(
  "unattributed",
  "It may be a default: the kind's schema is unknown.",
  "The kind's schema is unknown, so a field that the source dropped cannot be told from a default.",
);

export function judgeLiveOnly(place: Place, claims: readonly Claim[], evidence: Evidence): Ruling {
  const { record, deployed } = evidence;
  if (isReplicas(place) && (place.field.default !== undefined || wasScaled(claims))) return SCALED;
  if (isVolatile(place, claims, evidence)) return VOLATILE;

  const sent = sendersOf(place, claims).length > 0;
  if (!sent && record?.applierAloneHolds(claims) && !record.has(place)) return ON_APPLY;

  if (heldBy(claims, "person")) return place.desired === undefined ? BY_PERSON : ZERO_CHANGED;
  if (heldBy(claims, "deployer")) {
    return sent || deployed?.has(place) || !mayBeUnknownDefault(place, evidence) ? DROPPED : NO_SCHEMA;
  }
  // From here the record counts only where ownership is blind: an applied export repeats what others had added.
  if (heldBy(claims, "controller")) {
    const ownedAsPart = claims.every(({ inherited }) => inherited);
    if (ownedAsPart && deployed?.has(place) && deployed.agreesWith(place, "live")) return DROPPED;
    return place.desired === undefined ? BY_CONTROLLER : FILLED;
  }
  return evidence.ownership.tracked && claims.length === 0 ? UNOWNED : judgeWithoutOwners(place, evidence);
}

function judgeWithoutOwners(place: Place, { deployed }: Evidence): Ruling {
  if (deployed?.has(place)) return DROPPED;
  if (place.step === "caBundle") return INJECTED_BUNDLE;
  if (place.desired !== undefined) return ZERO_CHANGED;
  // Webhooks and operators fill in the fields of custom resources, also within atomic values.
  const isKnownField = place.field.id !== "";
  return (isKnownField || extendsDeclaredList(place)) && isInDeclaredAtomic(place) ? GROWN : NO_OWNERS;
}

function wasScaled(claims: readonly Claim[]): boolean {
  return claims.some(({ writer }) => writer.subresource === "scale");
}

function mayBeUnknownDefault(place: Place, { described }: Evidence): boolean {
  return !described && place.field.id === "" && !extendsDeclaredList(place);
}

/** No default does that. */
function extendsDeclaredList({ parent, step }: Place): boolean {
  return typeof step !== "string" && parent?.desired !== undefined;
}

function isInDeclaredAtomic({ parent }: Place): boolean {
  for (let around = parent; around !== undefined; around = around.parent) {
    const { desired, field } = around;
    if (isVoid(desired, field) || isEmpty(desired)) continue;
    if (isJsonArray(desired) ? listShapeOf(field).listType === "atomic" : objectShapeOf(field).ownedWhole) return true;
  }
  return false;
}
