import { expect, test } from "vitest";
import { pack, unpack } from "./packed.ts";

test("values come back whole, before and after compression begins", () => {
  const value = { big: 9007199254740993n, odd: "\u0000\ud800é😀", filler: "<".repeat(2 ** 20) };
  const packed = Array.from({ length: 30 }, () => pack(value));
  expect(packed.at(-1).length).toBeLessThan(packed[0].length / 10);
  expect([unpack(packed[0]), unpack(packed.at(-1))]).toEqual([value, value]);
});
