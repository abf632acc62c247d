import type { JsonObject, KubeObject, ManagedFieldsEntry } from "@driftline/model";
import type { Comparison, ComparisonResult } from "./comparison.ts";
import { compare } from "./index.ts";

export const roleOf: Comparison["roleOf"] = (manager) =>
  manager === "deployer" ? "deployer" : manager.startsWith("kubectl") ? "person" : "controller";

export function judge(desired: KubeObject, live: KubeObject, evidence: Partial<Comparison> = {}): ComparisonResult {
  return compare({ desired, live, roleOf, marks: [], ...evidence });
}

/** `changed /spec/replicas`, for each difference. */
export function drifts({ differences }: ComparisonResult): string[] {
  return differences.map(({ change, pointer }) => `${change} ${pointer}`);
}

/** `default /spec/replicas`, for each dismissal. */
export function grounds({ dismissed }: ComparisonResult): string[] {
  return dismissed.map(({ ground, pointer }) => `${ground} ${pointer}`);
}

export function object(apiVersion: string, kind: string, body: JsonObject, metadata: JsonObject = {}): KubeObject {
  return { apiVersion, kind, metadata: { name: "web", ...metadata }, ...body };
}

export function pod(container: JsonObject = {}, spec: JsonObject = {}): KubeObject {
  return object("v1", "Pod", { spec: { containers: [{ name: "web", image: "web:1", ...container }], ...spec } });
}

export function widget(spec: JsonObject): KubeObject {
  return object("example.com/v1", "Widget", { spec });
}

/** An entry of managedFields. Each path is a list of steps, of which a plain name stands for `f:name`. */
export function owner(manager: string, operation: string, ...paths: string[][]): ManagedFieldsEntry {
  type Tree = { [step: string]: Tree };
  const fieldsV1: Tree = {};
  for (const path of paths) {
    let node = fieldsV1;
    for (const step of path.map((name) => (/^[kv]:/.test(name) ? name : `f:${name}`))) {
      node[step] ??= {};
      node = node[step];
    }
  }
  return { manager, operation, time: "2030-01-01T00:00:00Z", fieldsV1 };
}

export function ownedBy(live: KubeObject, ...managedFields: ManagedFieldsEntry[]): KubeObject {
  return { ...live, metadata: { ...live.metadata, managedFields } };
}

export const CONTAINER = ["spec", "containers", 'k:{"name":"web"}'];
