import { parseJson } from "@driftline/model";
import { describe, expect, test } from "vitest";
import { annotatedDiff } from "./annotated-diff.ts";
import { restoreDesired } from "./restore-desired.ts";

const changed = (pointer, desired, live) => ({ change: "changed", pointer, path: pointer, desired, live });
const added = (pointer, live) => ({ change: "added", pointer, path: pointer, live });
const removed = (pointer, path, desired) => ({ change: "removed", pointer, path, desired });

describe("the desired object", () => {
  test.each([
    ["a changed value", { a: { b: 2 } }, [changed("/a/b", 1, 2)], { a: { b: 1 } }],
    [
      "an integer past 2^53",
      { a: 2n ** 53n + 2n },
      [changed("/a", 2n ** 53n + 1n, 2n ** 53n + 2n)],
      { a: 2n ** 53n + 1n },
    ],
    ["an added label", { metadata: { labels: { a: "1" } } }, [added("/metadata/labels/a", "1")], { metadata: {} }],
    ["an empty selector", { selector: { a: 1 } }, [added("/selector/a", 1)], { selector: {} }],
    [
      "a field whose parent is gone too",
      {},
      [removed("/a/b", "a.b", 1), removed("/a/c", "a.c", 2)],
      { a: { b: 1, c: 2 } },
    ],
    ["an item of a list that is gone", {}, [removed("/a/0", "a[name=x]", { name: "x" })], { a: [{ name: "x" }] }],
    ["a numeric key of a map that is gone", {}, [removed("/data/80", "data.80", "x")], { data: { 80: "x" } }],
    [
      "items added, changed and removed in one list",
      { a: ["extra", "B", "d"] },
      [added("/a/0", "extra"), changed("/a/1", "b", "B"), removed("/a/2", "a[2]", "c"), removed("/a/0", "a[0]", "a")],
      { a: ["a", "b", "c", "d"] },
    ],
    [
      "a field removed from a container that an injected one has displaced",
      { containers: [{ name: "proxy" }, { name: "web" }] },
      [removed("/containers/0/image", "containers[name=web].image", "web:1")],
      { containers: [{ name: "proxy" }, { name: "web", image: "web:1" }] },
    ],
    [
      "an item with two keys",
      {
        ports: [
          { port: 53, protocol: "TCP" },
          { port: 53, protocol: "UDP" },
        ],
      },
      [removed("/ports/0/name", "ports[port=53,protocol=UDP].name", "dns")],
      {
        ports: [
          { port: 53, protocol: "TCP" },
          { port: 53, protocol: "UDP", name: "dns" },
        ],
      },
    ],
    ["a key named __proto__", {}, [removed("/__proto__", "__proto__", "x")], parseJson('{"__proto__":"x"}')],
  ])("%s", (_, live, differences, desired) => {
    expect(restoreDesired(live, differences)).toEqual({ desired, pointers: expect.any(Map), unplaced: [] });
  });
});

function shown({ rows, notes }) {
  return rows.flatMap(({ left, right }, at) => [
    `${left?.text ?? ""} | ${right?.text ?? ""}`,
    ...(notes.get(at) ?? []).map(({ path }) => `note ${path}`),
  ]);
}

test("each note follows the lines that it explains", () => {
  const live = { a: 2, b: "same", env: [{ name: "B" }] };
  const differences = [removed("/env/0", "env[name=A]", { name: "A", value: "x" }), changed("/a", 1, 2)];
  expect(shown(annotatedDiff(live, differences))).toEqual([
    "a: 1 | a: 2",
    "note /a",
    "b: same | b: same",
    "env: | env:",
    "  - name: A | ",
    "    value: x | ",
    "note env[name=A]",
    "  - name: B |   - name: B",
  ]);
});

test.each([
  ["the object has moved on since the verdict", { a: 3 }],
  ["the object could not be read", undefined],
])("a difference is shown as bare values if %s", (_, live) => {
  expect(shown(annotatedDiff(live, [changed("/a", 1, 2)]))).toEqual(["1 | 2", "note /a"]);
});
