import { isJsonObject, type Json, type KubeObject, type Rules, valueAt } from "@driftline/model";
import { matchesGlob } from "@driftline/rules";
import type { Deployment } from "./deployment.ts";
import { isDeployProgram, isKubectlApply, isPerson, isToolManager, mayBePipeline, writersOf } from "./managers.ts";
import { authenticity, type Mark } from "./marks.ts";

export type ManagerRole = "deployer" | "person" | "controller";
export type RoleOf = (manager: string, operation: string | undefined) => ManagerRole;

export interface RoleEvidence {
  readonly desired: KubeObject;
  readonly live: KubeObject;
  readonly marks: readonly Mark[];
  readonly deployment: Deployment;
  readonly overrides: Rules["managers"];
}

/** The role that a rule gives the manager, else the one that the table gives it outside any application. */
export function standingRole(manager: string, overrides: Rules["managers"]): "person" | "controller" {
  return overriddenRole(manager, overrides) ?? (isPerson(manager) ? "person" : "controller");
}

function overriddenRole(manager: string, overrides: Rules["managers"]): "person" | "controller" | undefined {
  if (overrides?.people?.some((pattern) => matchesGlob(pattern, manager))) return "person";
  return overrides?.controllers?.some((pattern) => matchesGlob(pattern, manager)) ? "controller" : undefined;
}

/** Sorts the managers of one desired object into the deploy tool, people and controllers. */
export function rolesFor(evidence: RoleEvidence): RoleOf {
  const deploys = deployersOf(evidence);
  return (manager, operation) =>
    overriddenRole(manager, evidence.overrides) ??
    (deploys(manager, operation) ? "deployer" : standingRole(manager, undefined));
}

type Deploys = (manager: string, operation: string | undefined) => boolean;

function deployersOf({ desired, live, marks, deployment }: RoleEvidence): Deploys {
  const tools = [
    ...deployment.claims.filter(({ basis }) => basis !== "presumed"),
    ...marks.filter((mark) => authenticity(mark) === "genuine"),
  ].map(({ tool }) => tool);
  if (tools.length > 0) {
    return (manager, operation) =>
      deployment.managers.includes(manager) ||
      tools.some((tool) => (tool === "applyset" ? isKubectlApply(manager, operation) : isToolManager(tool, manager)));
  }

  const writers = writersOf(live).filter(({ subresource }) => !subresource);
  if (writers.some(({ manager }) => isDeployProgram(manager))) return isDeployProgram;
  if (writers.some(({ manager, operation }) => isKubectlApply(manager, operation))) return isKubectlApply;

  // A pipeline with a field manager of its own is known by owning what the source declares.
  const { apiVersion: _apiVersion, kind: _kind, metadata, ...body } = desired;
  const declared = fieldPaths({ ...body, metadata: { labels: metadata.labels ?? null } }, []);
  const applier = writers.find(({ manager, operation, time, fieldsV1 }) => {
    const owned = declared.filter((path) => valueAt(fieldsV1, path)).length;
    // A later patch of a single value is an edit, even if the source declares nothing else.
    const isEdit = owned === 1 && operation !== "Apply" && time !== live.metadata.creationTimestamp;
    return mayBePipeline(manager) && owned * 2 > declared.length && !isEdit;
  });
  return (manager) => manager === applier?.manager;
}

/** The managedFields paths of the values in a tree of maps. A list counts as one value. */
function fieldPaths(value: Json | undefined, path: readonly string[]): (readonly string[])[] {
  if (value === undefined || value === null) return [];
  if (!isJsonObject(value)) return [path];
  return Object.entries(value).flatMap(([key, child]) => fieldPaths(child, [...path, `f:${key}`]));
}
