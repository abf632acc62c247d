import { withUndo } from "@driftline/diff";
import {
  type Cause,
  type DesiredObject,
  type GroupVersionKind,
  type ResourceStatus,
  type ResourceVerdict,
  splitApiVersion,
} from "@driftline/model";
import { exemptionOf } from "@driftline/ownership";
import { selects } from "@driftline/profiles";
import { describeRule, ignoresWholeResource, subjectOf } from "@driftline/rules";
import type { Coverage } from "../state/kind-table.ts";
import type { Judgement } from "../state/ledger.ts";
import type { LiveBody } from "../state/live-store.ts";
import { appliedRecord, toolsIn, wasDeployed } from "./applied-record.ts";
import { compareDesired, rolesIn } from "./compare-desired.ts";
import { asDeployed, inTransit } from "./deploy-under-way.ts";
import { type ResourceContext, verdictOf } from "./resource-context.ts";
import { matchRules, type RuleMatches } from "./rule-matches.ts";
import { withSeverity } from "./severity.ts";

export interface DesiredJudgement extends Judgement {
  /** Set while the kind has not been listed at this version, so that the verdict is only provisional. */
  readonly awaits?: GroupVersionKind;
}

/** A hook of such a kind is over once it has run, whoever has touched it since. */
const RUNS_ONCE = new Set(["Job", "Pod"]);

const WHY_MISSING: { readonly [cause in Cause]: string } = {
  cluster: " It was deployed, and has been deleted since.",
  source: " It is not deployed yet.",
  unknown: "",
};

/** The verdict on an object that the application's source declares. */
export function judgeDesired(context: ResourceContext, declared: DesiredObject): DesiredJudgement {
  const { application, cluster, key, resource, live } = context;
  const meant = declared.unreadable === undefined ? asDeployed(context, declared) : (lastApplied(context) ?? declared);
  const desired = inNamespace(meant, resource.namespace);
  const { version } = splitApiVersion(desired.object.apiVersion);
  const coverage = live.kinds.coverage(resource, version);
  const body = coverage.kind === "listed" ? live.store.at(key, coverage.version) : undefined;

  const { labels, annotations } = desired.object.metadata;
  const matches = matchRules(application.rules, cluster, () => ({
    ...subjectOf(body?.object ?? desired.object),
    version,
    labels: { ...body?.object.metadata.labels, ...labels },
    annotations: { ...body?.object.metadata.annotations, ...annotations },
  }));
  if (matches.excluded) return { matchedRules: matches.origins };
  const judged = verdictOn(context, desired, body, coverage, matches);
  const verdict = withUndo(withSeverity(judged, matches.severity, live.index.profiles), body?.object);
  const awaits = coverage.kind === "pending" && verdict.status === "Unknown";
  return {
    verdict,
    matchedRules: matches.origins,
    awaits: awaits ? { group: resource.group, kind: resource.kind, version } : undefined,
  };
}

/** Where the source does not give the object, what was last applied to the object stands in for it. */
function lastApplied(context: ResourceContext): DesiredObject | undefined {
  const body = context.live.body(context.key);
  const record = body && appliedRecord(context, body, rolesIn(context, body.object, body));
  return record && { object: record.object };
}

function verdictOn(
  context: ResourceContext,
  desired: DesiredObject,
  body: LiveBody | undefined,
  coverage: Coverage,
  matches: RuleMatches,
): ResourceVerdict {
  const { resource, live } = context;
  const verdict = (status: ResourceStatus, reason: string): ResourceVerdict => verdictOf(resource, status, reason);
  const wholeRule = matches.ignoreDifferences.find(ignoresWholeResource);
  if (wholeRule) {
    const reason = `The rule ${describeRule(wholeRule)} ignores the whole resource.`;
    return { ...verdict("Ignored", reason), ...(wholeRule.caveat && { warnings: [wholeRule.caveat] }) };
  }
  const isAbsent = coverage.kind === "unserved" || (coverage.kind === "listed" && !body);
  const absenceRule = isAbsent && matches.ignoreDifferences.find(({ status }) => status === "Missing");
  if (absenceRule) return verdict("Ignored", `It is missing, and the rule ${describeRule(absenceRule)} accepts that.`);
  const { profiles } = live.index;
  const exemption = exemptionOf({ desired: desired.object, live: body?.object }, toolsIn(context), profiles);
  const isGoing = !body || body.object.metadata.deletionTimestamp !== undefined;
  const isStep = exemption?.effect === "ignoreUnlessEdited" && (isGoing || RUNS_ONCE.has(resource.kind));
  if (exemption?.effect === "ignore" || (exemption && isStep)) return verdict("Ignored", exemption.reason);
  if (coverage.kind === "listed" && isGoing) {
    if (profiles.on(resource).expires.some((expiring) => selects(expiring, desired.object)))
      return verdict("Ignored", "The source declares that it removes itself, and it has.");
    const moving = inTransit(context, false);
    if (moving) return moving;
  }

  switch (coverage.kind) {
    case "unserved":
      return missing(
        context,
        desired,
        `The cluster does not serve ${resource.kind} in the group ${resource.group || "core"}.`,
      );
    case "unwatched":
      return verdict("Ignored", `${resource.kind} is not watched: ${coverage.reason}`);
    case "unreadable":
      return verdict("Unknown", `${resource.kind} could not be read: ${coverage.reason}`);
    case "pending":
      return verdict("Unknown", `${resource.kind} has not been read yet at the version that the source names.`);
    case "listed":
      if (!body) return missing(context, desired, "It is in the source, and not in the cluster.");
      if (body.metadataOnly)
        return verdict(
          "Unknown",
          "Only its metadata was read: a controller made it, or it is malformed or nested too deeply.",
        );
      return compareDesired(context, desired, body, matches.ignoreDifferences, exemption);
  }
}

function missing(context: ResourceContext, { object, unreadable }: DesiredObject, reason: string): ResourceVerdict {
  // With no source, only the deploy tool's inventory speaks of it.
  const deployed = context.application.offer.source.kind === "last-applied" || wasDeployed(context);
  const cause = deployed === undefined ? "unknown" : deployed ? "cluster" : "source";
  const verdict = { ...context.resource, status: "Missing", reason: `${reason}${WHY_MISSING[cause]}`, cause } as const;
  return unreadable === undefined ? { ...verdict, desired: object } : verdict;
}

function inNamespace(desired: DesiredObject, namespace: string): DesiredObject {
  const { object } = desired;
  if (object.metadata.namespace === (namespace || undefined)) return desired;
  const { namespace: _spelled, ...metadata } = object.metadata;
  return { ...desired, object: { ...object, metadata: namespace === "" ? metadata : { ...metadata, namespace } } };
}
