import { comment, kubectl, withPatch } from "@driftline/diff/remedies";
import type { Report } from "@driftline/model";
import { contextsOf, judgeApplications, prepareForPass } from "../diff/pass.ts";
import type { ArgoRulesFlags } from "../flags.ts";
import { isPartlyUnknown } from "../report/exit-code.ts";
import { blindSpots, unreadClusters } from "../report/outcome.ts";
import { printData } from "../terminal/data.ts";
import { dim } from "../terminal/line.ts";
import { printVerbatim, tell, warn } from "../terminal/output.ts";
import { counted } from "../terminal/words.ts";
import { type ArgoApplication, alarmedApplication } from "./argo-application.ts";
import { type ArgoRules, argoRulesFor } from "./argo-rules.ts";

export async function runArgoRules(names: readonly string[], flags: ArgoRulesFlags): Promise<void> {
  // What Argo CD deploys is judged, whatever the configuration says under the same name.
  const config = {
    ...(await prepareForPass(flags)),
    applications: [],
    discover: ["argocd" as const],
    discoveryOffByDefault: false,
  };
  const alarmed: ArgoApplication[] = [];
  const { outcome, fold } = await judgeApplications(
    config,
    names,
    { ...flags, explain: true },
    {
      onDiscoveryObject(cluster, object) {
        const application = alarmedApplication(cluster, object);
        if (application) alarmed.push(application);
      },
    },
  );

  const pairs = alarmed.flatMap((application) => {
    const report = reportOn(application, outcome.applications);
    return report ? { application, report } : [];
  });
  const unknown = pairs.filter(({ report }) => isPartlyUnknown(report) || report.revision === null);
  if (unknown.length > 0 || unreadClusters(outcome).length > 0) process.exitCode = 2;
  const gaps = unknown.map(({ report }) =>
    `${report.name} is not wholly known. ${[...report.problems, ...report.warnings].join(" ")}`.trim(),
  );
  for (const gap of [...blindSpots(outcome, false), ...gaps]) warn(gap);

  const withRules = pairs.flatMap(({ application, report }) => {
    const rules = argoRulesFor(application, report, (resource) => fold.comparedObjects(report, resource));
    return rules ? { application, rules } : [];
  });
  if (flags.output) return printData({ applications: withRules.map(({ rules }) => rules) }, flags.output);
  const contexts = await contextsOf(config, flags);
  await printVerbatim(
    withRules
      .map(({ application, rules }) => `${script(application, rules, contexts.get(rules.cluster))}\n\n`)
      .join(""),
  );
  const summary = `Argo CD raises an alarm for ${pairs.length} of ${counted(outcome.applications.length, "application")}`;
  tell([dim(`${summary}, ${withRules.length} of them for something that is not drift.`)]);
}

/** An Application outside Argo CD's own namespace has that namespace in its name. */
function reportOn({ name, namespace, cluster }: ArgoApplication, reports: readonly Report[]): Report | undefined {
  const qualified = reports.filter((report) => report.name === `${namespace}_${name}`);
  const namesakes = qualified.length > 0 ? qualified : reports.filter((report) => report.name === name);
  return namesakes.length === 1 ? namesakes[0] : namesakes.find((report) => report.cluster === cluster);
}

function script(
  { ignoreDifferences: present, managedBy }: ArgoApplication,
  rules: ArgoRules,
  context: string | undefined,
): string {
  const { name, namespace, cluster, reasons, advice, ignoreDifferences } = rules;
  const path = "/spec/ignoreDifferences";
  const patch = [
    { op: "test", path, value: present ?? null },
    ...(present ? [] : [{ op: "add", path, value: [] }]),
    ...ignoreDifferences.slice(present?.length).map((value) => ({ op: "add", path: `${path}/-`, value })),
  ];
  const command = kubectl({ context, namespace }, "patch", `applications.argoproj.io/${name}`, "--type=json");
  const keeper = `An ${managedBy} writes this one and will take the patch back, so put the rules (-o yaml) in its source.`;
  return [
    comment(`${name}, in ${namespace} on ${cluster}`),
    ...reasons.map((reason) => comment(`  not drift: ${reason}`)),
    ...advice.map((text) => comment(`  advice: ${text}`)),
    ...(ignoreDifferences.length > (present?.length ?? 0)
      ? [...(managedBy ? [comment(keeper)] : []), withPatch(command, patch)]
      : []),
  ].join("\n");
}
