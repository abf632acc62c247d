import { type GroupVersionKind, isJsonObject, type Json, joinApiVersion, type KubeObject } from "@driftline/model";

/** The objects of one kind at one version: in one namespace, or in the whole cluster. */
export interface Collection extends GroupVersionKind {
  readonly plural: string;
  readonly namespace?: string | undefined;
}

export function apiPath(group: string, version: string): string {
  return group === "" ? `api/${version}` : `apis/${group}/${version}`;
}

export function collectionPath({ group, version, plural, namespace }: Collection): string {
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : "";
  return `/${apiPath(group, version)}${scope}/${plural}`;
}

/** The server leaves the type off the list items of built-in kinds. */
export function typedObject(item: Json | undefined, type: GroupVersionKind): KubeObject | undefined {
  if (!isJsonObject(item) || !isJsonObject(item.metadata) || typeof item.metadata.name !== "string") return undefined;
  const typed = item.kind ? item : { apiVersion: joinApiVersion(type.group, type.version), kind: type.kind, ...item };
  return typed as KubeObject;
}
