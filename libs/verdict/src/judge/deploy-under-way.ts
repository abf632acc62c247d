/** A deploy is not an outage: while Helm's record is pending, an object may be as either revision has it. */
import type { DesiredObject, ResourceVerdict } from "@driftline/model";
import { releaseIn, usesHelm } from "./applied-record.ts";
import { type ResourceContext, verdictOf } from "./resource-context.ts";

/** A discovered release's source is its record, which reaches the fold twice. The live copy may be the newer. */
function isOwnSource({ application }: ResourceContext): boolean {
  return usesHelm(application.offer.definition.deployer?.tool);
}

export function asDeployed(context: ResourceContext, declared: DesiredObject): DesiredObject {
  const object = isOwnSource(context) ? releaseIn(context)?.deployed?.object(context.key) : undefined;
  return object ? { object } : declared;
}

/** The verdict on an object that is only in the source or only in the cluster, if a deploy explains that. */
export function inTransit(context: ResourceContext, isLive: boolean): ResourceVerdict | undefined {
  const { key, resource } = context;
  const { deployed, attempted } = releaseIn(context) ?? {};
  const isListed = deployed?.lists(key) ?? false;
  const isMoving = attempted?.attempt?.status === "pending" && attempted.lists(key) !== isListed;
  if (!isMoving && !(deployed && isOwnSource(context) && isListed === isLive)) return undefined;
  return verdictOf(resource, "Synced", "A deploy that is under way adds or removes it.");
}
