import { type Deployer, fieldStep, type KubeObject, type ManagedFieldsEntry, memoize, valueAt } from "@driftline/model";
import { SHIPPED } from "@driftline/profiles";
import { matchesAnyGlob } from "@driftline/rules";

export type DeployTool = Deployer["tool"];

/** Names that the API server gives to writers it has lost track of. */
const FORGOTTEN = new Set(["before-first-apply", "ancient-changes"]);

/** The tools that mark an application's objects, and that write under this name. */
export const toolsWritingAs = memoize((manager): readonly DeployTool[] =>
  SHIPPED.tracking.filter(({ managers }) => matchesAnyGlob(managers, manager)).map(({ tool }) => tool),
);

export function isToolManager(tool: DeployTool, manager: string): boolean {
  return toolsWritingAs(manager).includes(tool);
}

/** By its name alone. */
export function isPerson(manager: string): boolean {
  const kind = SHIPPED.kindOf(manager);
  return kind === "person" || kind === "client";
}

/** Plain `kubectl` applies only server-side; its updates are `scale`, `cordon` and `rollout undo`. */
export function isKubectlApply(manager: string, operation: string | undefined): boolean {
  return manager === "kubectl" ? operation === "Apply" : isToolManager("applyset", manager);
}

export type Writer = ManagedFieldsEntry & { readonly manager: string };

/** Those who are known to have written something other than the status. */
export function writersOf(object: KubeObject): Writer[] {
  return (object.metadata.managedFields ?? []).filter(
    (entry): entry is Writer =>
      entry.manager !== undefined && entry.subresource !== "status" && !FORGOTTEN.has(entry.manager),
  );
}

/** Who owns a label or an annotation at the top of the object. Nobody does if it has no managedFields. */
export function writersOfKey(object: KubeObject, field: "labels" | "annotations", key: string): Writer[] {
  const path = ["f:metadata", fieldStep(field), fieldStep(key)];
  return writersOf(object).filter(({ fieldsV1 }) => valueAt(fieldsV1, path));
}
