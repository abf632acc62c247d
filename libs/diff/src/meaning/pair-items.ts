import { getOwn, isJsonObject, type Json, type JsonArray, type KubeObject } from "@driftline/model";
import { type ListShape, objectShapeOf } from "../shape/shape.ts";
import { type Alignment, align, type Item, type Pair } from "./align.ts";
import { fingerprint, isVoid } from "./fingerprint.ts";

/** Some of a list's positions. */
export interface Selection {
  readonly items: JsonArray;
  readonly positions: readonly number[];
}

export function allOf(items: JsonArray): Selection {
  return { items, positions: [...items.keys()] };
}

/** Says which item on the left is which on the right: by key, by value in a set, or else by alignment. */
export function pairItems(left: Selection, right: Selection, shape: ListShape, root: KubeObject): Alignment {
  if (shape.listType === "atomic") return inSequence(left, right, shape, root);

  const groups = new Map<string, { readonly left: number[]; readonly right: number[] }>();
  for (const [side, { items, positions }] of [["left", left] as const, ["right", right] as const]) {
    for (const at of positions) {
      const key = identityOf(items[at] ?? null, shape, root);
      const group = groups.get(key) ?? { left: [], right: [] };
      groups.set(key, group);
      group[side].push(at);
    }
  }

  const pairs: Pair[] = [];
  let reordered = false;
  for (const group of groups.values()) {
    if (group.left.length <= 1 && group.right.length <= 1) {
      pairs.push({ left: group.left[0], right: group.right[0] });
      continue;
    }
    // Client-side writers can store a key twice, and then the later item wins.
    const twins = inSequence({ ...left, positions: group.left }, { ...right, positions: group.right }, shape, root);
    for (const pair of twins.pairs) pairs.push(pair);
    reordered ||= twins.reordered;
  }
  return { pairs, reordered };
}

/** The values of an item's keys, of which the source may leave one to its default, such as a port's protocol. */
export function keyValuesOf(item: Json | undefined, shape: ListShape): (Json | undefined)[] {
  return shape.keys.map((key) => {
    const field = objectShapeOf(shape.item).field(key);
    const value = isJsonObject(item) ? getOwn(item, key) : undefined;
    return isVoid(value, field) && typeof field.default !== "function" ? field.default : value;
  });
}

function identityOf(item: Json, shape: ListShape, root: KubeObject): string {
  if (shape.listType === "set") return fingerprint(item, shape.item, root);
  const values = keyValuesOf(item, shape);
  return shape.keys.map((key, at) => fingerprint(values[at], objectShapeOf(shape.item).field(key), root)).join();
}

function inSequence(left: Selection, right: Selection, shape: ListShape, root: KubeObject): Alignment {
  if (left.positions.length + right.positions.length === 0) return { pairs: [], reordered: false };
  if (left.positions.length <= 1 && right.positions.length <= 1) {
    return { pairs: [{ left: left.positions[0], right: right.positions[0] }], reordered: false };
  }
  const printed = ({ items, positions }: Selection): Item[] =>
    positions.map((at) => ({ at, value: items[at] ?? null, print: fingerprint(items[at], shape.item, root) }));
  return align(printed(left), printed(right));
}
