import { migrate, rebuild } from "@driftline/query";
import { printLines } from "../terminal/output.ts";
import { showProgress } from "../terminal/progress.ts";
import { counted } from "../terminal/words.ts";
import { requireDatabaseUrl } from "./environment.ts";

export async function runMigrate(): Promise<void> {
  const url = requireDatabaseUrl();
  const progress = showProgress("Migrating");
  const applied = await migrate(url).finally(progress.end);
  await printLines([...applied.map((name) => [`Applied ${name}`]), ["The schema is up to date."]]);
}

export async function runRebuild(): Promise<void> {
  const url = requireDatabaseUrl();
  const progress = showProgress("Rebuilding");
  const { clusters, records } = await rebuild(url).finally(progress.end);
  await printLines([[`Rebuilt ${counted(clusters, "cluster")} from ${counted(records, "record")}.`]]);
}
