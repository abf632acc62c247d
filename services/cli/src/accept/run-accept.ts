import { existsSync } from "node:fs";
import { chmod, readFile, realpath, rename, stat, writeFile } from "node:fs/promises";
import { addRule } from "@driftline/config/add-rule";
import { didYouMean } from "@driftline/config/suggest";
import { formatSuggestedRule, type SuggestedRule, suggestRule } from "@driftline/diff/remedies";
import { isDrift, type Report } from "@driftline/model";
import { matchResource } from "../client/find.ts";
import { judgeApplications, prepareForPass } from "../diff/pass.ts";
import type { AcceptFlags } from "../flags.ts";
import { blindSpots } from "../report/outcome.ts";
import { configFileOf, DEFAULT_CONFIG_FILE } from "../settings.ts";
import { dim } from "../terminal/line.ts";
import { printLines, tell } from "../terminal/output.ts";
import { counted } from "../terminal/words.ts";

/** What to accept: an application's drift, or that of one of its objects, or one difference. */
interface AcceptTarget {
  readonly object: string | undefined;
  readonly path: string | undefined;
  readonly namespace: string | undefined;
}

export async function runAccept(
  application: string,
  object: string | undefined,
  path: string | undefined,
  { reason, until, dryRun, namespace, ...flags }: AcceptFlags,
): Promise<void> {
  const { outcome } = await judgeApplications(await prepareForPass(flags), [application], flags);
  const additions = outcome.applications.flatMap((report) =>
    rulesFor(report, { object, path, namespace }).map(({ list, rule }) => {
      const item = formatSuggestedRule({ list, rule: { ...rule, ...(reason && { reason }), ...(until && { until }) } });
      return { application: report.name, list, text: item.slice("- ".length) };
    }),
  );
  if (additions.length === 0) {
    const unknowns = [...outcome.applications.flatMap(({ problems }) => problems), ...blindSpots(outcome, false)];
    throw new Error([`nothing to accept: \`diff ${application}\` shows what has drifted`, ...unknowns].join("\n"));
  }

  const file = configFileOf(flags) ?? DEFAULT_CONFIG_FILE;
  const edited = additions.reduce(addRule, existsSync(file) ? await readFile(file, "utf8") : "");
  if (!dryRun) await replaceFile(file, edited);
  await printLines(additions.map(({ text }) => [`- ${text}`]));
  tell([dim(`${dryRun ? "Would add" : "Added"} ${counted(additions.length, "rule")} to ${file}.`)]);
}

/** A change that only awaits a deploy is accepted only if it is named. */
function rulesFor(report: Report, { object, path, namespace }: AcceptTarget): SuggestedRule[] {
  const drifted = report.resources.filter(({ status }) => isDrift(status));
  const resources = object === undefined ? drifted : [matchResource(drifted, object, namespace) ?? []].flat();
  return resources.flatMap((resource) => {
    const { differences = [], cause } = resource;
    if (differences.length === 0) {
      const isMeant = path === undefined && (object !== undefined || cause !== "source");
      return (isMeant && suggestRule(report.cluster, resource)) || [];
    }
    const meant = differences.filter((each) => (path === undefined ? each.cause !== "source" : each.path === path));
    if (path !== undefined && meant.length === 0) {
      const paths = differences.map((each) => each.path);
      throw new Error(`${object} on ${report.cluster} has no difference at ${path}${didYouMean(path, paths)}`);
    }
    return meant.flatMap((difference) => suggestRule(report.cluster, resource, difference) ?? []);
  });
}

/** In one step, since a running Driftline reloads the file whenever it changes. */
async function replaceFile(file: string, text: string): Promise<void> {
  if (!existsSync(file)) return writeFile(file, text);
  const real = await realpath(file);
  const draft = `${real}.${process.pid}.tmp`;
  await writeFile(draft, text, { mode: 0o600 });
  await chmod(draft, (await stat(real)).mode);
  await rename(draft, real);
}
