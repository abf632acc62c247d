import { expect, it } from "vitest";
import { createProgram } from "../program.ts";
import { complete } from "./complete.ts";

it.each([
  [["d"], ["diff", "doctor"]],
  [["admin", "r"], ["rebuild"]],
  [["diff", "--ex"], ["--explain"]],
  [
    ["diff", "-o", "j"],
    ["json", "junit"],
  ],
  [["diff", "--output=m"], ["--output=markdown"]],
  [["diff", "--output", "=", "m"], ["markdown"]],
  [
    ["completion", ""],
    ["bash", "zsh", "fish"],
  ],
  [["diff", "-f", ""], []],
  [["_"], []],
])("completes %j", (words, expected) => {
  expect(complete(createProgram("driftline"), words).map(({ word }) => word)).toEqual(expected);
});
