import { type Comparison, compare } from "@driftline/diff";
import {
  type DesiredObject,
  type Difference,
  type IgnoreDifferencesRule,
  type ResourceVerdict,
  splitApiVersion,
} from "@driftline/model";
import {
  authenticity,
  type Exemption,
  keysWrittenWith,
  type Mark,
  marksUnder,
  type RoleOf,
  rolesFor,
} from "@driftline/ownership";
import type { Application } from "../state/application.ts";
import type { LiveBody } from "../state/live-store.ts";
import { acceptancesOf } from "./acceptances.ts";
import { appliedRecord, attemptOn } from "./applied-record.ts";
import { type ResourceContext, verdictOf } from "./resource-context.ts";

export function rolesIn(
  { application, key, live }: Pick<ResourceContext, "application" | "key" | "live">,
  desired: DesiredObject["object"],
  body: LiveBody,
): RoleOf {
  const { rules, deployMethod } = application;
  const marks = marksUnder(live.index.marks(key), rules.tracking);
  return rolesFor({
    desired,
    live: body.object,
    marks,
    deployMethod,
    profiles: live.index.profiles,
    overrides: rules.managers,
  });
}

/** Marks go by field, as they survive a person's export and replace. Only the instance label has other uses. */
function isToolsField(mark: Mark, application: Application): boolean {
  if (mark.labelKey === undefined || authenticity(mark) === "genuine") return true;
  return (
    application.matchMark([mark], false) !== undefined || (mark.writers.length === 0 && mark.id === application.name)
  );
}

function comparisonOf(
  context: ResourceContext,
  { object: desired, volatile, unreadable }: DesiredObject,
  body: LiveBody,
  exemption: Exemption | undefined,
): Comparison {
  const { application, key, resource, live } = context;
  const { tracking, knownTypeFields } = application.rules;
  const { profiles, delegations } = live.index;
  const sourceless = unreadable !== undefined;
  const roleOf = rolesIn(context, sourceless ? body.object : desired, body);
  const merges = exemption?.effect === "keepAdditions";
  const marks = marksUnder(live.index.marks(key), tracking).filter((mark) => isToolsField(mark, application));
  // Helm's label is its mark still, if someone has taken its annotations off.
  const releases = application.deployMethod.claims.filter(({ tool, basis }) => tool === "helm" && basis !== "presumed");
  return {
    desired: sourceless ? { ...desired, apiVersion: body.object.apiVersion } : desired,
    live: body.object,
    sourceless,
    schema: live.kinds.schema(resource.group, splitApiVersion(body.object.apiVersion).version),
    knownTypeFields: knownTypeFields?.filter(({ group, kind }) => group === resource.group && kind === resource.kind),
    applied: appliedRecord(context, body, roleOf),
    attempt: attemptOn(context),
    isDeployed: application.offer.definition.sourceIsDeployed,
    roleOf: (manager, operation) => {
      const role = roleOf(manager, operation);
      return merges && (role === "person" || role === "otherDeployer") ? "controller" : role;
    },
    marks: [...marks, ...releases].flatMap((mark) => keysWrittenWith(mark, body.object, tracking)),
    profiles,
    scalers: delegations.scalersOf(resource),
    findHandOvers: () => delegations.handOversOn(desired, body.object, profiles),
    volatile,
    explain: context.explain,
  };
}

/** The verdict on a desired object that is live: `Synced`, `Modified`, or `Unknown` if it cannot be compared. */
export function compareDesired(
  context: ResourceContext,
  desired: DesiredObject,
  body: LiveBody,
  rules: readonly IgnoreDifferencesRule[],
  exemption: Exemption | undefined,
): ResourceVerdict {
  const comparison = comparisonOf(context, desired, body, exemption);
  const plain = compare(comparison);
  // Most objects have no difference, and then no rule's jq need run.
  const ruled =
    plain.differences.length > 0 ? acceptancesOf(rules, desired.object, body.object, context.jq) : undefined;
  const {
    differences: found,
    dismissed,
    undecided,
    caveats,
  } = ruled?.acceptances.length ? compare({ ...comparison, acceptances: ruled.acceptances }) : plain;
  const isExempt = exemption?.effect === "ignoreUnlessEdited";
  const differences = isExempt ? found.filter(isEdit(comparison)) : found;
  const { resource } = context;
  if (differences.length === 0 && isExempt) return verdictOf(resource, "Ignored", exemption.reason);
  if (differences.length === 0 && desired.unreadable) return verdictOf(resource, "Unknown", desired.unreadable);

  const verdict =
    differences.length > 0
      ? Object.assign(verdictOf(resource, "Modified", summarize(differences)), { differences })
      : verdictOf(resource, undecided ? "Unknown" : "Synced", undecided || "Every declared value holds.");
  const warnings = [...(ruled?.failures ?? []), ...caveats];
  return Object.assign(verdict, dismissed.length > 0 && { dismissed }, warnings.length > 0 && { warnings });
}

/** Whether a person made the difference. A removal has no manager, and only the record shows it. */
function isEdit({ roleOf }: Comparison): (difference: Difference) => boolean {
  return ({ cause, manager, change }) =>
    cause === "cluster" && (manager === undefined ? change === "removed" : roleOf(manager, "Update") === "person");
}

const CAUSES: { readonly [cause in Difference["cause"]]: string } = {
  cluster: ": the cluster has moved away from what was deployed",
  source: ": the source has changed, and is not deployed yet",
  unknown: "",
};

function summarize(differences: readonly Difference[]): string {
  const deletion = differences.find(({ pointer }) => pointer === "/metadata/deletionTimestamp");
  if (deletion) return deletion.reason;
  const [cause = "unknown", ...others] = new Set(differences.map((difference) => difference.cause));
  const count = differences.length === 1 ? "1 field differs" : `${differences.length} fields differ`;
  return `${count}${others.length === 0 ? CAUSES[cause] : ""}.`;
}
