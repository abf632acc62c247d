import { expect, test } from "vitest";
import { treeOf } from "./tree.ts";

const ref = (name) => ({ group: "", kind: "Thing", namespace: "shop", name: String(name) });
const thing = (name, owner) => ({
  ...ref(name),
  status: "Derived",
  reason: "",
  owner: owner === undefined ? undefined : ref(owner),
});
const shape = (nodes) => Object.fromEntries(nodes.map(({ name, children }) => [name, shape(children)]));
const count = (nodes) => nodes.reduce((sum, { children }) => sum + 1 + count(children), 0);

test("a resource whose owner is outside the report is a root, and a ring is cut", () => {
  const resources = [thing("a", "b"), thing("b", "a"), thing("c", "d"), thing("d", "elsewhere"), thing("e", "e")];
  expect(shape(treeOf({ resources }).roots)).toEqual({ a: { b: {} }, d: { c: {} }, e: {} });
});

test("a chain of 10,000 owners loses nothing, and can be written as JSON", () => {
  const tree = treeOf({ resources: Array.from({ length: 10_000 }, (_, n) => thing(n, n - 1)) });
  expect(count(JSON.parse(JSON.stringify(tree)).roots)).toBe(10_000);
});
