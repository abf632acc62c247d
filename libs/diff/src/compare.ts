import type { Difference, Discrepancy, Dismissal } from "@driftline/model";
import type { Comparison, ComparisonResult } from "./comparison.ts";
import { gatherEvidence } from "./evidence/evidence.ts";
import type { Finding } from "./finding.ts";
import { Locator } from "./locator.ts";
import { rootPlace } from "./place.ts";
import { respell } from "./quirks/versions.ts";
import { kindShapeOf } from "./shape/kind-shape.ts";
import { Walk } from "./walk.ts";

/** Where a live object departs from its source, which of that is drift, and why the rest is not. */
export function compare(comparison: Comparison): ComparisonResult {
  const { live, schema, knownTypeFields, explain = true } = comparison;
  const desired = respell(comparison.desired, live.apiVersion);
  const { field, described } = kindShapeOf(live, schema, knownTypeFields);
  const walk = new Walk(gatherEvidence({ ...comparison, desired }, described));
  walk.visit(rootPlace(desired, live, field));

  const locator = new Locator();
  const differences: Difference[] = [];
  const dismissed: Dismissal[] = [];
  const caveats = new Set<string>();
  let undecided: string | undefined;
  for (const finding of walk.findings) {
    const { ruling } = finding;
    switch (ruling.kind) {
      case "drift":
        differences.push(Object.assign(describe(finding, locator), { cause: finding.cause ?? "unknown" }));
        break;
      case "dismissed":
        if (explain) dismissed.push(Object.assign(describe(finding, locator), { ground: ruling.ground }));
        if (ruling.caveat !== undefined) caveats.add(ruling.caveat);
        break;
      case "undecided":
        undecided ??= `${locator.locate(finding.place).path} cannot be compared: ${ruling.reason}.`;
        break;
    }
  }
  if (differences.length > 0 && !described) {
    caveats.add("The kind's schema is unknown, so values were compared as they are spelled, and lists in order.");
  }
  if (differences.length > 0 && desired.apiVersion !== live.apiVersion) {
    caveats.add(`The source says ${desired.apiVersion}, but the object was read as ${live.apiVersion}.`);
  }
  return { differences, dismissed, caveats: [...caveats], ...(undecided !== undefined && { undecided }) };
}

function describe({ place, ruling, writer }: Finding, locator: Locator): Discrepancy {
  const { pointer, path, change } = locator.locate(place);
  const discrepancy: { -readonly [key in keyof Discrepancy]: Discrepancy[key] } = {
    pointer,
    path,
    change,
    reason: ruling.reason,
  };
  if (place.desired !== undefined) discrepancy.desired = place.desired;
  if (place.live !== undefined) discrepancy.live = place.live;
  if (writer !== undefined) discrepancy.manager = writer.manager;
  if (writer?.time !== undefined) discrepancy.time = writer.time;
  return discrepancy;
}
