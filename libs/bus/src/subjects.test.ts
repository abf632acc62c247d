import fc from "fast-check";
import { expect, it } from "vitest";
import { eventSubject } from "./events.ts";
import { tokenOf } from "./subjects.ts";

const anyName = fc.string({ unit: "grapheme", maxLength: 600, size: "max" });

it("any name makes one short token, which no other name makes", () => {
  fc.assert(
    fc.property(anyName, (name) => {
      expect(tokenOf(name)).toMatch(/^[\w=-]{1,63}$/);
      expect(tokenOf(`${name}.`)).not.toBe(tokenOf(name));
    }),
    { seed: 1 },
  );
  expect(tokenOf("prod-eu")).toBe("prod-eu");
  expect(tokenOf(tokenOf("a.b"))).not.toBe(tokenOf("a.b"));
});

it.each([
  ["driftline.sync.changed", "prod-eu", "kube_shop", "driftline.sync.prod-eu.kube_shop"],
  ["driftline.drift.closed", "a b*>.c", "é%", "driftline.drift.a%20b%2A%3E%2Ec.%C3%A9%25"],
  ["driftline.cluster.changed", "arn:aws/x", null, "driftline.cluster.arn%3Aaws%2Fx"],
] as const)("%s of %s has its subject", (type, cluster, application, subject) => {
  expect(eventSubject(type, cluster, application)).toBe(subject);
});

it("a name too long for a subject is hashed", () => {
  expect(eventSubject("driftline.sync.changed", "c", "x".repeat(5_000))).toMatch(/^driftline\.sync\.c\.=[0-9a-f]{32}$/);
});
