import { expect, test } from "vitest";
import { DAY, formatDuration, HOUR, MINUTE, parseTime, toLocalInput } from "./time.ts";

test.each([
  [-500, "0s"],
  [59_999, "59s"],
  [HOUR - 1, "59m"],
  [3 * HOUR + 5 * MINUTE, "3h 5m"],
  [2 * DAY, "2d"],
  [40 * DAY + HOUR, "40d"],
])("%d ms is %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

test("a time survives the input, and nonsense is no time", () => {
  expect(parseTime(toLocalInput("2026-03-01T03:00:02Z"))).toBe("2026-03-01T03:00:02.000Z");
  expect([parseTime("soon"), parseTime(null), toLocalInput("soon")]).toEqual([undefined, undefined, ""]);
});
