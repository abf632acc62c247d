import type { ResourceRef } from "./object.ts";
import { parsePointer } from "./path.ts";
import type { Discrepancy, ResourceStatus } from "./verdict.ts";

/** A rule as `driftline.yaml` spells it, and the list under `rules` that it belongs in. */
export interface AcceptingRule {
  readonly list: "ignoreDifferences" | "ignoreExtraneous";
  readonly rule: {
    readonly group: string;
    readonly kind: string;
    readonly namespace?: string;
    readonly name: string;
    readonly jsonPointers?: readonly [string];
    readonly jqPathExpressions?: readonly [string];
  };
}

type Place = Pick<Discrepancy, "pointer" | "path">;

/**
 * The narrowest rule that would accept the difference or, with none given, the whole resource.
 * There is none for a resource that has not drifted.
 */
export function acceptingRule(
  resource: ResourceRef & { readonly status: ResourceStatus },
  difference?: Place,
): AcceptingRule | undefined {
  const match = {
    group: literalGlob(resource.group),
    kind: literalGlob(resource.kind),
    ...(resource.namespace !== "" && { namespace: literalGlob(resource.namespace) }),
    name: literalGlob(resource.name),
  };
  if (resource.status === "Extraneous") return { list: "ignoreExtraneous", rule: match };
  if (resource.status !== "Modified" && resource.status !== "Missing") return undefined;
  if (!difference) return { list: "ignoreDifferences", rule: match };
  const expression = selectByKeys(difference);
  const paths = expression
    ? ({ jqPathExpressions: [expression] } as const)
    : ({ jsonPointers: [difference.pointer] } as const);
  return { list: "ignoreDifferences", rule: { ...match, ...paths } };
}

/** The rule as YAML to paste under `rules:`. */
export function formatAcceptingRule({ list, rule }: AcceptingRule): string {
  const rows = Object.entries(rule).map(([key, value], at) => {
    const text = typeof value === "string" ? yamlText(value) : `[${value.map(yamlText).join(", ")}]`;
    return `  ${at === 0 ? "-" : " "} ${key}: ${text}\n`;
  });
  return `${list}:\n${rows.join("")}`;
}

function literalGlob(text: string): string {
  return text.replace(/[*?[\]{}\\]/g, "\\$&");
}

function yamlText(text: string): string {
  if (/^[a-z/][\w./~-]*$/i.test(text) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(text)) return text;
  if (/^[ -~]*$/.test(text)) return `'${text.replaceAll("'", "''")}'`;
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Zl}\p{Zp}\ufeff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** `[0]`, or `[port=53,protocol=UDP]`. Values are not quoted there, so one with a separator in it cannot be read back. */
const LIST_STEP = /^\[(?:\d+|([^=,\]]+=[^=,\]]+(?:,[^=,\]]+=[^=,\]]+)*))\]/;

/**
 * A jq expression for a place inside a keyed list, where a position would come to mean another item.
 * The pointer has the exact keys of maps, and the path has those of list items, so the two are read in step.
 */
function selectByKeys({ pointer, path }: Place): string | undefined {
  let expression = "";
  let rest = path;
  let keyed = false;
  for (const step of parsePointer(pointer) ?? []) {
    const spelling = [expression === "" ? step : `.${step}`, `[${JSON.stringify(step)}]`].find((text) =>
      rest.startsWith(text),
    );
    if (spelling !== undefined) {
      expression += field(step, expression === "");
      rest = rest.slice(spelling.length);
      continue;
    }
    const [whole, keys] = LIST_STEP.exec(rest) ?? [];
    if (whole === undefined) return undefined;
    expression += keys === undefined ? `[${step}]` : `[] | select(${keys.split(",").map(keyTest).join(" and ")})`;
    keyed ||= keys !== undefined;
    rest = rest.slice(whole.length);
  }
  return keyed && rest === "" ? expression : undefined;
}

function field(key: string, first: boolean): string {
  return /^[a-z_]\w*$/i.test(key) ? `.${key}` : `${first ? "." : ""}[${JSON.stringify(key)}]`;
}

function keyTest(selector: string): string {
  const [key = "", value = ""] = selector.split("=");
  const literal = JSON.stringify(value);
  // A source may leave a port's protocol to its default, and the path does not tell a number from its digits.
  if (key === "protocol" && value === "TCP") return '(.protocol // "TCP") == "TCP"';
  const typed = /^(-?[\d.]+|true|false)$/.test(value);
  return typed ? `(${field(key, true)} | tostring) == ${literal}` : `${field(key, true)} == ${literal}`;
}
