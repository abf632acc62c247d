/** Rules 1 and 3: a value that the source declares, and that the live object lacks or has otherwise. */
import { maskedUnderTwoKeys } from "@driftline/model";
import type { Evidence } from "../evidence/evidence.ts";
import type { Claim } from "../evidence/ownership.ts";
import { type FieldPair, pathOn } from "../field-pair.ts";
import { heldBy, heldOnlyBy } from "./attribution.ts";
import { isMark, meaningOf } from "./by-field.ts";
import { excuseFilled } from "./placeholders.ts";
import { excuseDroppedZero, excuseRespelled } from "./round-trip.ts";
import { dismiss, drift, type Ruling, unstorable } from "./ruling.ts";

export const VOLATILE = dismiss("volatile", "The source renders another value each time.");
const OVERWRITTEN_MARK = dismiss("mark", "The deploy tool overwrites it with its mark.");
const REWRITTEN = dismiss("admission", "The source's value was applied, and admission rewrote it.");

const NOT_DEPLOYED = drift("The source has changed, and the change is not deployed.");
const CHANGED = drift("The cluster has another value than the source declares.");
export const LEFT_BY_FAILURE = drift("A deploy that failed left it so.");
const NOT_STORED = unstorable("The server does not store this field: its schema has no such name.");
const GATED = unstorable("The server did not store it: a feature gate is off, or admission removed it.");
const GONE = drift("It was applied, but it was removed since or the server did not store it.");
const ABSENT = drift("The source declares it, and the cluster does not have it.");

const TWO_KEYS: Ruling = { kind: "undecided", reason: "its two sides were redacted with different keys" };

export function judgeChanged(pair: FieldPair, claims: readonly Claim[], evidence: Evidence): Ruling {
  const { desired, live } = pair;
  const { record, deployed, failed } = evidence;
  const byPerson = heldBy(claims, "person");
  if (isMark(pair, evidence) && !byPerson && !isTakenOver(claims, evidence)) return OVERWRITTEN_MARK;
  if (meaningOf(pair, evidence)?.overwrites) return OVERWRITTEN_MARK;
  if (isVolatile(pair, claims, evidence)) return VOLATILE;
  const excuse = excuseFilled(pair, claims, evidence) ?? excuseRespelled(pair, claims, evidence);
  if (excuse !== undefined) return excuse;

  if (maskedUnderTwoKeys(desired, live)) return TWO_KEYS;

  if (record?.applierAloneHolds(claims) && record.agreesWith(pair, "desired"))
    return failed?.changes(pair, record) ? LEFT_BY_FAILURE : REWRITTEN;
  return deployed?.agreesWith(pair, "live") ? NOT_DEPLOYED : CHANGED;
}

export function judgeRemoved(pair: FieldPair, claims: readonly Claim[], evidence: Evidence): Ruling {
  const { deployed } = evidence;
  if (pair.field.notStored) return NOT_STORED;
  const excuse = excuseDroppedZero(pair, claims, evidence);
  if (excuse !== undefined) return excuse;
  // A later removal would have ended the applier's claim. But a zero value, applied earlier, leaves a bare claim too.
  const wasApplied = deployed?.agreesWith(pair, "desired") ?? evidence.isDeployed;
  if (wasApplied && heldBy(evidence.ownership.outlasting(pair), "deployer")) return GATED;
  if (deployed?.has(pair)) return GONE;
  // The keys of a volatile map or list differ from one render to the next.
  if (pair.parent && isVolatile(pair.parent, evidence.ownership.at(pair.parent), evidence)) return VOLATILE;
  return deployed ? NOT_DEPLOYED : ABSENT;
}

/** The source cannot say what such a value should be, so the record or the owner must show that nobody changed it. */
export function isVolatile(pair: FieldPair, claims: readonly Claim[], { volatile, deployed }: Evidence): boolean {
  if (volatile.isEmpty || volatile.covering(pathOn(pair, "desired")) === undefined) return false;
  if (deployed?.agreesWith(pair, "live") || heldOnlyBy(claims, "deployer")) return true;
  return deployed === undefined && !heldBy(claims, "person") && !heldBy(claims, "controller");
}

/** A controller changed the mark. One that wrote the tool's annotations too is the tool, embedded in an operator. */
function isTakenOver(claims: readonly Claim[], { marks, ownership }: Evidence): boolean {
  if (!heldOnlyBy(claims, "controller")) return false;
  const markers = marks.flatMap(({ field, key }) => (field === "annotations" ? ownership.ofAnnotation(key) : []));
  return !claims.some(({ writer }) => markers.includes(writer));
}
