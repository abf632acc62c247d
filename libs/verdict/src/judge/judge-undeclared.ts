import { withUndo } from "@driftline/diff";
import {
  describeResource,
  type KubeObject,
  parseResourceKey,
  type ResourceRef,
  type ResourceVerdict,
} from "@driftline/model";
import { type DeployTool, exemptionOf, OWNER_REFERENCE, type Ownership } from "@driftline/ownership";
import { selects } from "@driftline/profiles";
import { describeRule, ignoresWholeResource, subjectOf } from "@driftline/rules";
import type { MatchedMark } from "../state/application.ts";
import type { LiveBody } from "../state/live-store.ts";
import { byIdentity } from "../state/offer.ts";
import { releaseIn, toolsIn } from "./applied-record.ts";
import { inTransit } from "./deploy-under-way.ts";
import { type DesiredJudgement, judgeDesired } from "./judge-desired.ts";
import { type ResourceContext, verdictOf } from "./resource-context.ts";
import { matchRules, type RuleMatches } from "./rule-matches.ts";
import { withSeverity } from "./severity.ts";

/** What ties a live object to an application whose source lacks it. */
export interface Membership {
  readonly matched?: MatchedMark;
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
export function judgeUndeclared(
  context: ResourceContext,
  body: LiveBody,
  { matched, through }: Membership,
): DesiredJudgement {
  const { application, cluster, key, live } = context;
  const matches = matchRules(application.rules, cluster, () => subjectOf(body.object));
  // Of two kinds that serve one object, the one that the source names stands for it, or else the first.
  const isTwin = live.index.twinsOf(key).some((twin) => twin < key || application.desired.has(twin));
  if (matches.excluded || isTwin) return { matchedRules: matches.origins };

  const ownership =
    through ??
    live.index.graph.ownersOf(key).find(({ link }) => (link.application ?? application.name) === application.name);
  const reference = live.index.graph.get(key)?.links.find(({ via }) => via === OWNER_REFERENCE);
  const owner = ownership ?? (reference && { owner: reference.target, link: reference });
  const matchedRules = [...matches.origins, ...matches.ignoreExtraneous.map(({ origin }) => origin)];
  if (owner?.link.rule) matchedRules.push(owner.link.rule);

  const applied = matched && wasApplied(context, matched, owner !== undefined);
  const { source } = application.offer;
  if (applied && source.kind === "last-applied" && !source.inventoried)
    return judgeDesired(context, byIdentity(context.resource));
  const verdict = applied ? leftBehind(context, body, matched, matches) : derived(context.resource, matched, owner);
  const hidden = matches.ignoreExtraneous.some(({ hide }) => hide);
  const unsure =
    !owner && matched?.mark.writers.length === 0 && matched.authenticity !== "genuine" && !matched.mark.namesAnother;
  return { verdict: Object.assign(verdict, hidden && { hidden }, unsure && { warnings: [NO_WRITER] }), matchedRules };
}

/** Where no writer is on record, an owner or Helm's own list of what it applied shows a copy. */
function wasApplied({ live, key }: ResourceContext, { mark, authenticity }: MatchedMark, owned: boolean): boolean {
  if (authenticity !== "open") return authenticity === "genuine";
  const release = mark.tool === "helm" ? live.releases.get(mark.id) : undefined;
  return release ? Boolean(release.deployed?.lists(key) || release.attempted?.lists(key)) : !owned;
}

/** An object that the deploy tool seems to have applied. */
function leftBehind(
  context: ResourceContext,
  { object }: LiveBody,
  { mark }: MatchedMark,
  matches: RuleMatches,
): ResourceVerdict {
  const { resource, key, live } = context;
  const { profiles } = live.index;
  const purpose = purposeOf(context, object);
  if (purpose) return verdictOf(resource, "Derived", purpose);
  const wholeRule = matches.ignoreDifferences.find(ignoresWholeResource);
  const rule = matches.ignoreExtraneous[0] ?? wholeRule;
  const excuse = rule
    ? `It has left the source, and the rule ${describeRule(rule)} ignores it.`
    : exemptionOf({ live: object }, [mark.tool, ...toolsIn(context)], profiles)?.reason;
  const caveat = rule === wholeRule && wholeRule?.caveat;
  if (excuse) return { ...resource, status: "Ignored", reason: excuse, ...(caveat && { warnings: [caveat] }) };
  const moving = inTransit(context, true);
  if (moving) return moving;

  // The next deploy removes only what the last one had.
  const isStray = releaseIn(context)?.deployed?.lists(key) === false;
  const reason = isStray
    ? `${TOOL_NAMES[mark.tool]} applied it for this application in a deploy that failed or is past, and left it behind.`
    : `${TOOL_NAMES[mark.tool]} applied it for this application, and the source no longer has it.`;
  const verdict = { ...resource, status: "Extraneous", reason, cause: isStray ? "cluster" : "source" } as const;
  return withUndo(withSeverity(verdict, matches.severity, profiles), object);
}

/** Why it bears the mark though it never was in the source, if a profile knows. */
function purposeOf({ application, resource, live }: ResourceContext, object: KubeObject): string | undefined {
  const { ownUse, restored } = live.index.profiles.on(resource);
  const { namespace } = application.offer.definition;
  const use = ownUse.find(
    ({ objects, destination }) => selects(objects, object) && (!destination || resource.name === namespace),
  );
  if (use) return use.reason;
  const restore = restored.find((selector) => selects(selector, object));
  if (!restore || resource.namespace === "" || resource.namespace === namespace) return undefined;
  const isDeployedThere = [...application.desired.keys()].some(
    (key) => parseResourceKey(key).namespace === resource.namespace,
  );
  return isDeployedThere ? undefined : `It is a copy that ${restore.profile} restored into another namespace.`;
}

function derived(
  resource: ResourceRef,
  matched: MatchedMark | undefined,
  ownership: Ownership | undefined,
): ResourceVerdict {
  if (ownership) {
    const owner = parseResourceKey(ownership.owner);
    const reason = `${describeResource(owner)} owns it, by ${ownership.link.via}.`;
    return Object.assign(verdictOf(resource, "Derived", reason), { owner });
  }
  const writer = matched?.mark.writers[0];
  const evidence = matched?.mark.namesAnother
    ? "the tracking annotation names another object"
    : writer
      ? `${writer} wrote it, not the deploy tool`
      : "nothing shows that the deploy tool wrote it";
  return verdictOf(resource, "Derived", `Its mark is a copy: ${evidence}.`);
}
