import { formatRedacted, type Json } from "@driftline/model";
import { expect, it } from "vitest";
import { plain } from "../terminal/line.ts";
import { valueLines } from "./value-lines.ts";

const show = (desired: Json | undefined, live: Json | undefined, wide = false) =>
  valueLines(desired, live, ["desired", "live"], wide).map(plain);
const numbered = (count: number, word = "line") =>
  Array.from({ length: count }, (_, at) => `${word} ${at + 1}\n`).join("");

it.each<[Json | undefined, Json | undefined, string, string]>([
  [1, "1", "1", '"1"'],
  ["a", "a ", "a", '"a "'],
  ["a", "a\n", "a", '"a\\n"'],
  ["", undefined, '""', "(absent)"],
  ["(absent)", true, '"(absent)"', "true"],
  [9007199254740993n, 9007199254740992, "9007199254740993", "9007199254740992"],
  [
    formatRedacted("0".repeat(8), "a".repeat(32)),
    formatRedacted("0".repeat(8), "b".repeat(32)),
    "(redacted aaaaaa)",
    "(redacted bbbbbb)",
  ],
])("tells %o from %o", (desired, live, left, right) => {
  expect(show(desired, live)).toEqual([`- desired  ${left}`, `+ live     ${right}`]);
});

it("shows only the lines that differ in a long text", () => {
  expect(show(numbered(20), numbered(20).replace("line 10\n", "line ten \n"))).toEqual([
    "- desired  + live",
    "@ line 8",
    "  line 8",
    "  line 9",
    "- line 10",
    "+ line ten·",
    "  line 11",
    "  line 12",
  ]);
});

it("shows a change of line endings", () => {
  expect(show("a\nb\n", "a\r\nb\n")).toContain("+ a\\r");
});

it("shows an added structure as YAML", () => {
  expect(show(undefined, { name: "debug", port: 9 })).toEqual([
    "- desired  (absent)",
    "+ live     name: debug",
    "+          port: 9",
  ]);
});

it("cuts a long value to where it differs, unless wide", () => {
  const [desired, live] = [`${"x".repeat(5_000)}old`, `${"x".repeat(5_000)}new`];
  expect(show(desired, live)).toEqual([`- desired  …${"x".repeat(40)}old`, `+ live     …${"x".repeat(40)}new`]);
  expect(show(desired, live, true)[1]).toContain(live);
});

it("stays short for two huge texts with nothing in common", () => {
  expect(show(numbered(20_000), numbered(20_000, "row")).length).toBeLessThan(70);
});
