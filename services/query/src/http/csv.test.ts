import { expect, test } from "vitest";
import { csvLine } from "./csv.ts";

test.each(["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\0=1", "＝1"])(
  "%j is kept from being a formula",
  (text) => {
    expect(csvLine([text])).toBe(`"'${text}"\r\n`);
  },
);

test("quotes, separators and line ends stay inside their cell", () => {
  expect(csvLine(['a",=1', "b;=1\nc", null, "", 1.5])).toBe('"a"",=1","b;=1\nc",,,1.5\r\n');
});
