import {
  type Difference,
  type IgnoreDifferencesRule,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonObject,
  printableJson,
  type ResourceVerdict,
  stringifyJson,
} from "@driftline/model";
import { nameDifference } from "./named-difference.ts";

/** A rule as `driftline.yaml` spells it, and the list under `rules` that it belongs in. */
export interface SuggestedRule {
  readonly list: "ignoreDifferences" | "ignoreExtraneous";
  readonly rule: Pick<
    IgnoreDifferencesRule,
    "cluster" | "group" | "kind" | "namespace" | "name" | "status" | "difference" | "reason" | "until"
  >;
}

/**
 * The rule that accepts this difference and no other or, with none given, that the resource is missing or extraneous.
 * With no cluster, it holds on all.
 */
export function suggestRule(
  cluster: string | undefined,
  resource: ResourceVerdict,
  difference?: Difference,
): SuggestedRule | undefined {
  const match = {
    ...(cluster !== undefined && { cluster: literalGlob(cluster) }),
    group: literalGlob(resource.group),
    kind: literalGlob(resource.kind),
    ...(resource.namespace !== "" && { namespace: literalGlob(resource.namespace) }),
    name: literalGlob(resource.name),
  };
  if (resource.status === "Extraneous") return { list: "ignoreExtraneous", rule: match };
  if (resource.status === "Missing") return { list: "ignoreDifferences", rule: { ...match, status: "Missing" } };
  return difference && { list: "ignoreDifferences", rule: { ...match, difference: nameDifference(difference) } };
}

/** The rule as an item of its list, on one line, so that any number of them can be pasted there. */
export function formatSuggestedRule({ rule }: SuggestedRule): string {
  return `- ${flowYaml(rule as JsonObject)}`;
}

function literalGlob(text: string): string {
  return text.replace(/[*?[\]{}\\]/g, "\\$&");
}

function flowYaml(value: Json): string {
  if (isJsonArray(value)) return `[${value.map(flowYaml).join(", ")}]`;
  if (!isJsonObject(value)) return typeof value === "string" ? yamlText(value) : stringifyJson(value);
  const members = Object.entries(value).map(([key, member = null]) => `${yamlText(key)}: ${flowYaml(member)}`);
  return `{${members.join(", ")}}`;
}

function yamlText(text: string): string {
  if (/^[a-z/][\w./~-]*$/i.test(text) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(text)) return text;
  return /^[ -~]*$/.test(text) ? `'${text.replaceAll("'", "''")}'` : printableJson(text);
}
