import { describeResource, parseResourceKey, type ResourceRef, type ResourceVerdict } from "@driftline/model";
import { type DeployTool, exemptionOf, OWNER_REFERENCE, type Ownership } from "@driftline/ownership";
import { describeRule, ignoresWholeResource, subjectOf } from "@driftline/rules";
import type { Bearing } from "./application.ts";
import type { CaseFile } from "./case-file.ts";
import { type DesiredJudgement, judgeDesired } from "./judge-desired.ts";
import type { LiveBody } from "./live-store.ts";
import { byIdentity } from "./offer.ts";
import { matchRules, type RuleMatches } from "./rule-matches.ts";

/** What ties a live object to an application whose source lacks it. */
export interface Tie {
  readonly bearing?: Bearing;
  /** The step towards an owner that belongs to the application. */
  readonly through?: Ownership;
}

const TOOL_NAMES: { readonly [tool in DeployTool]: string } = {
  argocd: "Argo CD",
  helm: "Helm",
  "flux-kustomization": "Flux",
  "flux-helm-release": "Flux",
  applyset: "kubectl",
};

const NO_WRITER =
  "With no managedFields, an object that the deploy tool left behind cannot be told for sure from a copy.";

/** The verdict on a live object that belongs to the application, and is not in its source. */
export function judgeUndeclared(file: CaseFile, body: LiveBody, { bearing, through }: Tie): DesiredJudgement {
  const { application, cluster, key, live } = file;
  const matches = matchRules(application.rules, cluster, subjectOf(body.object));
  if (matches.excluded) return { matchedRules: matches.origins };

  const ownership =
    through ??
    live.index.graph.ownersOf(key).find(({ link }) => (link.application ?? application.name) === application.name);
  const reference = live.index.graph.get(key)?.links.find(({ via }) => via === OWNER_REFERENCE);
  const owner = ownership ?? (reference && { owner: reference.target, link: reference });
  const matchedRules = [...matches.origins, ...matches.ignoreExtraneous.map(({ origin }) => origin)];
  if (owner?.link.rule) matchedRules.push(owner.link.rule);

  const applied = bearing && wasApplied(file, bearing, owner !== undefined);
  const { source } = application.offer;
  if (applied && source.kind === "last-applied" && !source.inventoried)
    return judgeDesired(file, byIdentity(file.resource));
  const verdict = applied ? extraneous(file, body, bearing, matches) : derived(file.resource, bearing, owner);
  const hidden = matches.ignoreExtraneous.some(({ hide }) => hide);
  const unsure =
    !owner && bearing?.mark.writers.length === 0 && bearing.authenticity !== "genuine" && !bearing.mark.namesAnother;
  return { verdict: { ...verdict, ...(hidden && { hidden }), ...(unsure && { warnings: [NO_WRITER] }) }, matchedRules };
}

/** Where no writer is on record, an owner or Helm's own list of what it applied shows a copy. */
function wasApplied({ live, key }: CaseFile, { mark, authenticity }: Bearing, owned: boolean): boolean {
  if (authenticity !== "open") return authenticity === "genuine";
  if (mark.tool === "helm" && live.releases.has(mark.id)) return live.releases.lists(mark.id, key);
  return !owned;
}

function extraneous(
  { resource }: CaseFile,
  { object }: LiveBody,
  { mark }: Bearing,
  matches: RuleMatches,
): ResourceVerdict {
  const rule = matches.ignoreExtraneous[0] ?? matches.ignoreDifferences.find(ignoresWholeResource);
  const excuse = rule
    ? `It has left the source, and the rule ${describeRule(rule)} ignores it.`
    : exemptionOf({ live: object }, mark.tool);
  if (excuse) return { ...resource, status: "Ignored", reason: excuse };
  const reason = `${TOOL_NAMES[mark.tool]} applied it for this application, and the source no longer has it.`;
  return { ...resource, status: "Extraneous", reason };
}

function derived(
  resource: ResourceRef,
  bearing: Bearing | undefined,
  ownership: Ownership | undefined,
): ResourceVerdict {
  if (ownership) {
    const owner = parseResourceKey(ownership.owner);
    return {
      ...resource,
      status: "Derived",
      reason: `${describeResource(owner)} owns it, by ${ownership.link.via}.`,
      owner,
    };
  }
  const writer = bearing?.mark.writers[0];
  const evidence = bearing?.mark.namesAnother
    ? "the tracking annotation names another object"
    : writer
      ? `${writer} wrote it, not the deploy tool`
      : "nothing shows that the deploy tool wrote it";
  return { ...resource, status: "Derived", reason: `Its mark is a copy: ${evidence}.` };
}
