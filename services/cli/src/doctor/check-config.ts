import { existsSync } from "node:fs";
import { loadConfig } from "@driftline/config";
import type { Config } from "@driftline/model";
import { hasLapsed, listRules } from "@driftline/rules";
import { configFileOf } from "../settings.ts";
import { printLines, warn } from "../terminal/output.ts";
import { counted, someOf } from "../terminal/words.ts";
import { type Check, failed, ok, warning } from "./check.ts";

export async function runConfigCheck(flags: { readonly config?: string }): Promise<void> {
  const file = configFileOf(flags);
  if (file === undefined) throw new Error("there is no ./driftline.yaml; name the file with --config");
  const config = await loadConfig(file);
  for (const { detail } of lapsedRules(config, Date.now())) warn(detail);
  await printLines([[`${file} is valid: ${describeConfig(config)}`]]);
}

/** What a valid file may still have wrong on this machine, today. */
export function checkConfig(config: Config, file: string | undefined, now: number): Check[] {
  const absent = config.applications.flatMap(({ source }) =>
    source.kind === "path" && !existsSync(source.path) ? source.path : [],
  );
  const secrets = config.webhooks
    .flatMap(({ url, secret }) => [url, secret])
    .flatMap((source) => {
      if (typeof source !== "object") return [];
      return "env" in source ? (process.env[source.env] ? [] : source.env) : existsSync(source.file) ? [] : source.file;
    });
  const checks = [ok("configuration", `${file ?? "no file"}: ${describeConfig(config)}`), ...lapsedRules(config, now)];
  if (absent.length > 0) {
    const fix = "Correct source.path. A relative one starts at the configuration file.";
    checks.push(failed("sources", `not found: ${someOf([...new Set(absent)])}`, fix));
  }
  if (secrets.length > 0)
    checks.push(warning("webhooks", `not set here: ${someOf(secrets)}`, "Provide them where `up` or `query` runs."));
  return checks;
}

function describeConfig({ clusters, applications, discover }: Config): string {
  return [
    clusters.length === 0 ? "the current context" : counted(clusters.length, "cluster"),
    ...(applications.length > 0 || discover.length === 0 ? [counted(applications.length, "application")] : []),
    ...(discover.length > 0 ? [`discovery of ${discover.join(", ")}`] : []),
  ].join("; ");
}

function lapsedRules(config: Config, now: number): Check[] {
  const lapsed = [config, ...config.clusters, ...config.applications]
    .flatMap(({ rules }) => listRules(rules))
    .filter((rule) => hasLapsed(rule, now))
    .map(({ origin }) => origin);
  return lapsed.length === 0
    ? []
    : [warning("rules", `lapsed: ${someOf(lapsed)}`, "Remove them, or give them a later `until`.")];
}
