import { expect, test } from "vitest";
import { axisTop, bucketAt, stepPath } from "./chart-geometry.ts";

test("the axis ends at a round number whose half is whole", () => {
  expect([0, 1, 3, 7, 10, 11, 450].map(axisTop)).toEqual([2, 2, 4, 8, 10, 20, 600]);
});

test("the line holds each value for the width of its bucket", () => {
  expect(stepPath([0, 3], 4)).toBe("M0 4H1V1H2");
});

test("pointing at either edge reads the outermost bucket", () => {
  expect([-0.1, 0.5, 1].map((fraction) => bucketAt(fraction, 48))).toEqual([0, 24, 47]);
});
