import { type Discrepancy, type Json, stringifyJson, toPointer } from "@driftline/model";
import { keyValuesOf } from "./meaning/pair-items.ts";
import { isPresent, type Place, type Side } from "./place.ts";
import { listShapeOf } from "./shape/shape.ts";

type Spelling = Pick<Discrepancy, "pointer" | "path">;

const TOP: Spelling = { pointer: "", path: "" };
const PLAIN_KEY = /^[A-Za-z_][\w-]*$/;

/** Spells places as pointers and for people: `spec.containers[name=web].args[0]`, `metadata.labels["a.io/tier"]`. */
export class Locator {
  /** Most places share all but their last step with the one before. */
  readonly #spelled = { desired: new Map<Place, Spelling>(), live: new Map<Place, Spelling>() };

  locate(place: Place): Spelling & Pick<Discrepancy, "change"> {
    const side = isPresent(place, "live") ? "live" : "desired";
    const change = side === "desired" ? "removed" : isPresent(place, "desired") ? "changed" : "added";
    const { pointer, path } = this.#spell(place, side);
    return { pointer, path, change };
  }

  #spell(place: Place, side: Side): Spelling {
    const { parent, step } = place;
    if (parent === undefined) return TOP;
    const before = this.#spelled[side].get(parent) ?? this.#spell(parent, side);
    this.#spelled[side].set(parent, before);
    const { pointer, path } = before;
    if (typeof step !== "string") {
      return { pointer: `${pointer}/${step[side]}`, path: `${path}[${selectorOf(parent, place[side]) ?? step[side]}]` };
    }
    if (PLAIN_KEY.test(step)) return { pointer: `${pointer}/${step}`, path: path === "" ? step : `${path}.${step}` };
    return { pointer: pointer + toPointer([step]), path: `${path}[${JSON.stringify(step)}]` };
  }
}

function selectorOf(list: Place, item: Json | undefined): string | undefined {
  const shape = listShapeOf(list.field);
  if (shape.listType !== "map") return undefined;
  return keyValuesOf(item, shape)
    .map((value = "", at) => `${shape.keys[at]}=${typeof value === "string" ? value : stringifyJson(value)}`)
    .join();
}
