import type { Tree, TreeNode } from "@driftline/api";
import { type Report, type ResourceVerdict, resourceKey } from "@driftline/model";

/** A deeper chain of owners begins again at the top, so that no reader of the JSON runs out of stack. */
const MAX_DEPTH = 64;

interface Branch extends TreeNode {
  readonly children: Branch[];
}

/** Each resource of the report once, under its owner if the report has that. A ring of owners is cut. */
export function treeOf({ cluster, name, sync, observedAt, resources }: Report): Tree {
  const present = new Set(resources.map(resourceKey));
  const owned = new Map<string, ResourceVerdict[]>();
  const tops: ResourceVerdict[] = [];
  for (const resource of resources) {
    const owner = resource.owner && resourceKey(resource.owner);
    if (owner === undefined || !present.has(owner)) tops.push(resource);
    else if (!owned.get(owner)?.push(resource)) owned.set(owner, [resource]);
  }

  const placed = new Set<ResourceVerdict>();
  function place(resource: ResourceVerdict, siblings: Branch[], depth: number): void {
    if (placed.has(resource) || depth > MAX_DEPTH) return;
    placed.add(resource);
    const { group, kind, namespace, name, status, reason } = resource;
    const children: Branch[] = [];
    siblings.push({ group, kind, namespace, name, status, reason, children });
    for (const child of owned.get(resourceKey(resource)) ?? []) place(child, children, depth + 1);
  }

  const roots: Branch[] = [];
  for (const resource of [...tops, ...resources]) place(resource, roots, 1);
  return { cluster, application: name, sync, observedAt, roots };
}
