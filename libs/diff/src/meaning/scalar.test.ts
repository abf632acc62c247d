import { expect, test } from "vitest";
import { scalarPrint } from "./scalar.ts";

test.each([
  ["quantity", "1000m", 1],
  ["quantity", "1.5Gi", "1536Mi"],
  ["quantity", "1e3", "1k"],
  ["quantity", "1E", "1e18"],
  ["quantity", ".5", "+500m"],
  ["quantity", 1e-7, "100n"],
  ["quantity", "0.1n", "1n"],
  ["milli-quantity", "0.0001", "1m"],
  ["duration", "720h", "720h0m0s"],
  ["duration", "1.5h", "90m"],
  ["duration", "1d", "24h"],
  ["duration", "0", "0s"],
  ["time", "2031-05-04T12:00:00.50+02:00", "2031-05-04T10:00:00.5Z"],
  ["whole-seconds", "2031-05-04T10:00:00.9Z", "2031-05-04T10:00:00Z"],
  ["bytes", "YWJj\nZGVm", "YWJjZGVm"],
  ["int-or-string", "8080", 8080],
  ["double", 9223372036854775807n, 9223372036854776000n],
  [undefined, 1e18, 1000000000000000000n],
])("as %s, %s is %s", (format, left, right) => {
  expect(scalarPrint(left, format)).toBe(scalarPrint(right, format));
});

test.each([
  ["quantity", "1Gi", "1G"],
  ["quantity", "100m", "100M"],
  ["quantity", "0.0001", "1m"],
  ["quantity", "9007199254740993", "9007199254740992"],
  ["quantity", "lots", "Lots"],
  ["quantity", "1e999999999", "1e999999998"],
  ["duration", "1m", "1ms"],
  ["duration", "1h", "1h5"],
  ["time", "2031-05-04T10:00:00.1Z", "2031-05-04T10:00:00Z"],
  ["int-or-string", "50%", 50],
  [undefined, "1000m", "1"],
  [undefined, "1", 1],
  [undefined, "true", true],
  [undefined, 9007199254740993n, 9007199254740992n],
])("as %s, %s is not %s", (format, left, right) => {
  expect(scalarPrint(left, format)).not.toBe(scalarPrint(right, format));
});
