/** The long run of the oracle, on an API server that it starts: `npm run oracle -- --kubernetes 1.30`. */
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { stringifyJson } from "@driftline/model";
import { startControlPlane } from "@driftline/testkit";
import { runOracle } from "./oracle/run.ts";

const { values: flags } = parseArgs({
  options: {
    objects: { type: "string", default: "20000" },
    seed: { type: "string", default: "1" },
    kubernetes: { type: "string" },
    kind: { type: "string", multiple: true },
    details: { type: "string" },
  },
});
const [objects, seed] = [Number(flags.objects), Number(flags.seed)];
if (!Number.isInteger(objects) || !Number.isInteger(seed)) throw new Error("--objects and --seed take whole numbers.");

const cluster = await startControlPlane({ version: flags.kubernetes });
try {
  const report = await runOracle(cluster, {
    objects,
    seed,
    kinds: flags.kind,
    onKindDone: (kind, { objects, disagreements }) =>
      console.error(`${kind} done: ${objects} objects and ${disagreements.length} disagreements so far`),
  });
  const { kubernetes, kinds, edits, fields, stored, disagreements } = report;
  for (const { desired, serverSide, faults } of disagreements) {
    console.log(`${desired.kind} ${desired.metadata.name}, ${serverSide ? "server" : "client"}-side: ${faults[0]}`);
  }
  console.log(
    `Kubernetes ${kubernetes}, seed ${seed}: ${report.objects} objects of ${kinds.size} kinds, ${edits} edits, ` +
      `${stored.size} of ${fields.size} fields stored, ${disagreements.length} disagreements`,
  );
  const neverStored = [...fields].filter((id) => !stored.has(id));
  if (flags.details) writeFileSync(flags.details, stringifyJson({ disagreements, neverStored }, 2));
  process.exitCode = disagreements.length > 0 ? 1 : 0;
} finally {
  await cluster.stop();
}
