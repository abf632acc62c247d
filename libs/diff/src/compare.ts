import {
  type Difference,
  type Discrepancy,
  type Dismissal,
  formatPath,
  pointerOf,
  refOf,
  type Step,
} from "@driftline/model";
import { SHIPPED } from "@driftline/profiles";
import type { Comparison, ComparisonResult } from "./comparison.ts";
import { gatherEvidence } from "./evidence/evidence.ts";
import { rootPair } from "./field-pair.ts";
import type { Finding } from "./finding.ts";
import { changeOf, stepsTo } from "./locate.ts";
import { respell } from "./quirks/versions.ts";
import { isNamedBy } from "./remedies/named-difference.ts";
import { DeployForecast } from "./remedies/on-deploy.ts";
import { kindShapeOf } from "./shape/kind-shape.ts";
import { Walk } from "./walk.ts";

/** Where a live object departs from its source, which of that is drift, and why the rest is not. */
export function compare(comparison: Comparison): ComparisonResult {
  const { live, schema, knownTypeFields = [], profiles = SHIPPED, acceptances = [], explain = true } = comparison;
  const desired = respell(comparison.desired, live.apiVersion);
  const { field, described } = kindShapeOf(live, schema, [...profiles.on(refOf(live)).knownTypes, ...knownTypeFields]);
  const evidence = gatherEvidence(comparison, { desired, profiles, described });
  const walk = new Walk(evidence);
  const root = rootPair(desired, live, field);
  walk.visit(root);
  walk.visitDeletion(root);

  let forecast: DeployForecast | undefined;
  const differences: Difference[] = [];
  const dismissed: Dismissal[] = [];
  const caveats = new Set<string>();
  let undecided: string | undefined;
  for (const finding of walk.findings) {
    const { pair, ruling } = finding;
    if (ruling.kind === "dismissed" && ruling.caveat !== undefined) caveats.add(ruling.caveat);
    if (ruling.kind === "dismissed" && !explain) continue;
    const steps = stepsTo(pair);
    const discrepancy = describe(finding, steps, evidence.sourceless);
    switch (ruling.kind) {
      case "drift": {
        const { cause = "unknown" } = finding;
        const rule = acceptances.find(({ difference }) => difference && isNamedBy(difference, discrepancy));
        if (rule === undefined) {
          forecast ??= new DeployForecast(comparison);
          const onDeploy = cause === "source" ? undefined : forecast.of(finding, evidence.deployed?.has(pair));
          differences.push(Object.assign(discrepancy, { steps, cause }, onDeploy && { onDeploy }));
        } else if (explain) dismissed.push({ ...discrepancy, ground: "rule", reason: rule.reason });
        break;
      }
      case "dismissed":
        dismissed.push(Object.assign(discrepancy, { ground: ruling.ground }));
        break;
      case "undecided":
        undecided ??= `${discrepancy.path} cannot be compared: ${ruling.reason}.`;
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

function describe({ pair, ruling, writer }: Finding, steps: readonly Step[], sourceless: boolean): Discrepancy {
  const discrepancy: { -readonly [key in keyof Discrepancy]: Discrepancy[key] } = {
    pointer: pointerOf(steps),
    path: formatPath(steps),
    // With no source, it is not known that the source lacks the field.
    change: sourceless ? "changed" : changeOf(pair),
    reason: ruling.reason,
  };
  if (pair.desired !== undefined) discrepancy.desired = pair.desired;
  if (pair.live !== undefined) discrepancy.live = pair.live;
  if (writer !== undefined) discrepancy.manager = writer.manager;
  if (writer?.time !== undefined) discrepancy.time = writer.time;
  return discrepancy;
}
