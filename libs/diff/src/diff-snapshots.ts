import { type FieldChange, isJsonArray, isJsonObject, type Json, jsonEqual, type KubeObject } from "@driftline/model";
import { listItems } from "./list-items.ts";
import { Locator } from "./locator.ts";
import { fieldPlaces, type Place, rootPlace } from "./place.ts";
import { kindShapeOf } from "./shape/kind-shape.ts";
import { objectShapeOf } from "./shape/shape.ts";

/**
 * What changed between two versions of an object, with nothing judged. List items are followed by their keys, and
 * status and server-set metadata are left out. A pointer indexes `to` where the field is there, else `from`.
 */
export function diffSnapshots(from: KubeObject, to: KubeObject): FieldChange[] {
  const locator = new Locator();
  const changes: FieldChange[] = [];
  const report = (place: Place): void => {
    const { desired, live } = place;
    changes.push({
      ...locator.locate(place),
      ...(desired !== undefined && { from: desired }),
      ...(live !== undefined && { to: live }),
    });
  };
  const visit = (place: Place): void => {
    const { desired, live } = place;
    if (jsonEqual(desired, live)) return;
    if (isJsonArray(desired) && isJsonArray(live)) {
      const { places, reordering } = listItems(place, to);
      if (reordering === undefined) places.forEach(visit);
      else report(place);
    } else if ((isJsonObject(desired) && isJsonObject(live)) || isMapOnOneSide(place))
      fieldPlaces(place).forEach(visit);
    else report(place);
  };
  visit(rootPlace(from, to, kindShapeOf(to).field));
  return changes;
}

/** The first label is reported as that label, like the second. */
function isMapOnOneSide({ desired, live, field }: Place): boolean {
  const value: Json | undefined = desired ?? live;
  const oneSided = desired === undefined || live === undefined;
  return oneSided && isJsonObject(value) && objectShapeOf(field).isMap && Object.keys(value).length > 0;
}
