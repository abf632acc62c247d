import { isJsonArray, isJsonObject, type Json } from "@driftline/model";
import type { Evidence } from "./evidence/evidence.ts";
import type { Claim } from "./evidence/ownership.ts";
import { type Finding, isIncidental, tellSameStory } from "./finding.ts";
import { causeOf, likeliestWriter } from "./judge/attribution.ts";
import { excuseEitherWay, excuseUndeclared } from "./judge/by-field.ts";
import { judgeChanged, judgeRemoved } from "./judge/declared.ts";
import { defaultsAt, holdsDefault } from "./judge/defaults.ts";
import { judgeLiveOnly } from "./judge/live-only.ts";
import { dismiss, drift, type Ruling } from "./judge/ruling.ts";
import { listItems } from "./list-items.ts";
import { isVoid, isZero, sameMeaning } from "./meaning/fingerprint.ts";
import { fieldPlaces, isPresent, isSpelledOut, type Place, type Side } from "./place.ts";
import { listShapeOf, objectShapeOf } from "./shape/shape.ts";

const DEFAULT = dismiss("default", "It is the default.");
const RESPELLED = dismiss("equivalent", "It is the same value, spelled otherwise.");
const VOID = dismiss("equivalent", "The server takes this empty or zero value for an absent one.");
const ORDER_IS_FREE = dismiss("equivalent", "The items are in another order, which nothing acts on.");

/** Goes through the desired and the live object side by side, and has each place where they disagree judged. */
export class Walk {
  readonly findings: Finding[] = [];
  readonly #evidence: Evidence;

  constructor(evidence: Evidence) {
    this.#evidence = evidence;
  }

  visit(place: Place): void {
    const { desired, live } = place;
    if (desired === live && isPresent(place, "desired") === isPresent(place, "live")) return;
    const excuse = excuseEitherWay(place, this.#evidence);
    if (excuse !== undefined) {
      if (!this.#agrees(place)) this.#conclude(place, excuse);
    } else if (isJsonObject(desired) && isJsonObject(live)) this.#descend(place);
    else if (isNullForZero(place)) this.#conclude(place, RESPELLED);
    else if (saysNothing(place, "desired")) this.#visitUndeclared(place);
    else if (live === undefined && isZero(desired) && desired === place.field.default) this.#conclude(place, VOID);
    else if (!isPresent(place, "live")) this.#visitOneSided(place, judgeRemoved);
    else if (isJsonArray(desired) && isJsonArray(live)) this.#descend(place);
    else if (this.#agrees(place)) this.#conclude(place, RESPELLED);
    else this.#judge(place, judgeChanged);
  }

  #visitUndeclared(place: Place): void {
    const { desired, live } = place;
    if (saysNothing(place, "live")) {
      if (desired !== undefined) this.#conclude(place, VOID);
      return;
    }
    // An object is judged by what it holds, so that one edited field does not take its defaulted siblings with it.
    const isDefault = !isJsonObject(live) && holdsDefault(place, this.#evidence);
    const excuse = isDefault ? DEFAULT : excuseUndeclared(place, this.#evidence);
    if (excuse !== undefined) this.#conclude(place, excuse);
    else this.#visitOneSided(place, judgeLiveOnly);
  }

  /** Judges each part of a value that one side alone has, and reports the value once if its parts agree. */
  #visitOneSided(place: Place, judge: Judge): void {
    const value = place.live ?? place.desired;
    const start = this.findings.length;
    if (isContainer(value) && !place.field.notStored) this.#descend(place);
    const parts = this.findings.slice(start);
    const telling = parts.filter((part) => !isIncidental(part));
    const [first] = telling;

    if (first === undefined) {
      const [incidental] = parts;
      const standsAlone = isJsonArray(value) ? incidental === undefined : !this.#isImplied(place);
      this.findings.length = start;
      if (standsAlone) this.#judge(place, judge);
      else if (incidental !== undefined) this.findings.push(parts.length === 1 ? incidental : { ...incidental, place });
    } else if (telling.every((part) => tellSameStory(part, first)) && this.#isOneThing(place, parts, first)) {
      this.findings.length = start;
      this.findings.push({ ...first, place });
    }
  }

  /** An object that is there whether or not anybody asks for it. */
  #isImplied(place: Place): boolean {
    if (place.field.notStored || !isJsonObject(place.live ?? place.desired)) return false;
    if (place.field.hollow) return true;
    return place.live !== undefined && defaultsAt(place, this.#evidence).length > 0;
  }

  /** A container or a command is one thing. Labels and variables are each their own, even if one is the first. */
  #isOneThing(place: Place, parts: readonly Finding[], first: Finding): boolean {
    const { desired, live, field } = place;
    if (desired !== undefined && live !== undefined) return false;
    if (isJsonArray(live ?? desired)) return listShapeOf(field).listType === "atomic" && !parts.some(isIncidental);
    return !objectShapeOf(field).isMap && !this.#isImplied(place) && first.ruling.kind !== "undecided";
  }

  #descend(place: Place): void {
    if (!isJsonArray(place.live ?? place.desired)) {
      for (const child of fieldPlaces(place)) this.visit(child);
      return;
    }
    const { places, reordering } = listItems(place, this.#evidence.live, this.#evidence.accepted);
    for (const item of places) this.visit(item);
    if (reordering === undefined) return;
    if (reordering.reason === undefined) this.#conclude(place, ORDER_IS_FREE);
    // Moving the items of a keyed list changes nobody's ownership.
    else this.#record(place, drift(reordering.reason), listShapeOf(place.field).ownedWhole ? this.#claims(place) : []);
  }

  #agrees({ desired, live, field }: Place): boolean {
    return sameMeaning(desired, live, field, this.#evidence.live);
  }

  #claims(place: Place): readonly Claim[] {
    return this.#evidence.ownership.at(place);
  }

  #conclude(place: Place, ruling: Ruling): void {
    this.findings.push({ place, ruling });
  }

  #judge(place: Place, judge: Judge): void {
    const claims = this.#claims(place);
    this.#record(place, judge(place, claims, this.#evidence), claims);
  }

  #record(place: Place, ruling: Ruling, claims: readonly Claim[]): void {
    const { accepted } = this.#evidence;
    const writer = likeliestWriter(claims);
    const rule = ruling.kind === "dismissed" ? undefined : (accepted.byPath(place) ?? accepted.byManager(claims));
    if (rule !== undefined) this.findings.push({ place, ruling: dismiss("rule", rule), writer });
    else if (ruling.kind !== "drift") this.findings.push({ place, ruling, writer });
    else this.findings.push({ place, ruling, writer, cause: causeOf(place, claims, this.#evidence) });
  }
}

type Judge = (place: Place, claims: readonly Claim[], evidence: Evidence) => Ruling;

function isContainer(value: Json | undefined): boolean {
  return typeof value === "object" && value !== null;
}

/** An item of a list counts whatever it holds. */
function saysNothing(place: Place, side: Side): boolean {
  return typeof place.step === "string" ? isVoid(place[side], place.field) : !isPresent(place, side);
}

/** In a map or a list, Go reads `null` as the zero value, and may write an empty value as `null`. */
function isNullForZero(place: Place): boolean {
  const { field, desired, live } = place;
  if ((desired !== undefined && live !== undefined) || !field.id.endsWith("[]")) return false;
  const value = desired ?? live;
  const isZeroAmount = value === "0" && field.shape.kind === "scalar" && field.shape.format !== undefined;
  const isZeroStruct = isJsonObject(value) && Object.values(value).every(isZero);
  return (
    (isZero(value) || isZeroAmount || isZeroStruct) && isSpelledOut(place, "desired") && isSpelledOut(place, "live")
  );
}
