import { join } from "node:path";
import type { Selector } from "@driftline/profiles";
import type { ToolFile } from "@driftline/profiles/tool-file";
import { ROOT } from "../checkout.js";

export const PAGE = join(ROOT, "docs/profiles.md");

const INTRODUCTION = `# Profiles

<!-- Written by \`npm run generate:profiles\` from libs/profiles/tools. Edit the files there. -->

Most [verdicts](verdicts.md) need no knowledge of the tools in a cluster. A profile holds the rest: what Driftline cannot
infer about one tool. A tool that is not listed here is judged by what it does, and you can
[write a profile](writing-profiles.md) for it.

This page is a summary. The conditions under which each line holds, and the examples that test it, are in
[the profiles' files](../libs/profiles/tools). The examples simulate each tool's writes; they do not run the tool.
Where a tool sets no name for its field manager, the name is that of its program.

**How they were checked.** We installed 59 Helm charts and 16 sets of manifests from the projects' repositories on a Kubernetes 1.34
API server with no nodes, and ran \`driftline diff\` with no rules. No operator or hook ran. Webhooks were disarmed, and APIServices
and a few optional subcharts were left out. This check is not part of the test suite.

| check | result |
| --- | --- |
| the 1,679 objects that they declare | one differs: the EBS driver's CSIDriver has a field that the server drops, as its feature gate is off |
| 498 of the projects' sample resources, of 152 kinds | all are \`Synced\` |
| one random value changed by hand in each install, and in 451 of the samples | all 526 are found, and nothing else |
| the profiles' examples, played on the real CRDs with the required fields filled in | all 212 plays end as expected |

The tools were ACK, Actions Runner Controller, Agones, Argo CD and its Image Updater, Argo Rollouts, Argo Workflows, Calico, cert-manager,
Cilium (without its CRDs), CloudNativePG, Cluster Autoscaler, Crossplane, ECK, three EKS add-ons, External Secrets, Flagger, Flink, Flux,
Gatekeeper, ingress-nginx, Istio, Kargo, Karpenter, KEDA, Knative, kube-green, KubeRay, Kueue, Kyverno, Linkerd, Longhorn, MetalLB, OLM,
OpenKruise, Prometheus, Rancher and Fleet, Reloader, Rook, Sealed Secrets, Spark, Strimzi, Tekton, Traefik, trust-manager, Vault, Velero,
VictoriaMetrics and VPA. Only CRDs were installed for APISIX, Cluster API, Contour, Datadog, Gateway API, k3s, volume snapshots, and
OpenShift's Routes, MachineSets and SecurityContextConstraints.`;

type Role = NonNullable<ToolFile["managers"]>[number]["role"];

const ROLES: { readonly [role in Role]: string } = {
  person: "People",
  client: "People, unless they act as a controller",
  controller: "Controllers",
  controlPlane: "Control plane",
  deployTool: "Deploy tools",
  restoreTool: "Restore tools",
};

export function pageOf(tools: readonly ToolFile[]): string {
  const sorted = tools.toSorted((left, right) => left.name.localeCompare(right.name, "en"));
  return `${[INTRODUCTION, ...sorted.map(sectionOf)].join("\n\n")}\n`;
}

function sectionOf(tool: ToolFile): string {
  const lines = factsOf(tool)
    .filter(([, items = []]) => items.length > 0)
    .map(([title, items]) => `- ${title}: ${[...new Set(items)].join(", ")}`);
  return [`## ${tool.name}`, tool.about, lines.join("\n")].join("\n\n");
}

function factsOf(tool: ToolFile): [title: string, items: string[] | undefined][] {
  return [
    ...Object.entries(ROLES).map(([role, title]): [string, string[]] => [title, managersOf(tool, role)]),
    ["Marks", tool.marks?.flatMap(({ keys, values }) => keys.map((key) => pair(key, values)))],
    ["Markers", tool.markers?.flatMap((marker) => ("keys" in marker ? marker.keys : marker.paths).map(code))],
    [
      "Scalers",
      tool.scalers?.map(({ objects, target }) => describe(objects) || `any object with ${code(target ?? "replicas")}`),
    ],
    ["Fields that may be handed to it", tool.handOvers?.flatMap(({ paths }) => paths.map(code))],
    ["Owners are found by", tool.owners?.map(({ via }) => via)],
    ["Exemptions", tool.exemptions?.map(({ key }) => code(key))],
    ["May expire", tool.expires?.map(describe)],
    ["Add-ons", tool.addOns?.map(describe)],
    ["Critical kinds", tool.critical?.map(describe)],
    [
      "Annotations that are always masked",
      tool.masking?.flatMap(({ annotations, hold }) => (hold === "secrets" ? annotations.map(code) : [])),
    ],
    ["Read from", tool.sources.map((source) => (URL.canParse(source) ? `<${source}>` : code(source)))],
  ];
}

function managersOf({ managers = [] }: ToolFile, role: string): string[] {
  return managers
    .filter((line) => line.role === role)
    .flatMap(({ names, objects }) =>
      names.map((name) => `${code(name)}${objects ? ` (on ${describe(objects)})` : ""}`),
    );
}

function describe({ group, kind, name, labels, annotations, fields }: Selector): string {
  const kinds = kind && !kind.includes("*") ? kind : group?.map((one) => `${one}/*`);
  const conditions = Object.entries({ ...labels, ...annotations, ...fields }).map(
    ([key, wanted]) => `${wanted === null ? "without" : "with"} ${code(key)}`,
  );
  return [
    kinds?.map(code).join(", "),
    name && `named ${name.map(code).join(" or ")}`,
    conditions.length > 0 && `${kinds ? "" : "objects "}${conditions.join(" and ")}`,
  ]
    .filter(Boolean)
    .join(" ");
}

function pair(key: string, values: readonly string[] | undefined): string {
  return code(values ? `${key}: ${values.join(" or ")}` : key);
}

function code(text: string): string {
  return `\`${text}\``;
}
