import { isJsonArray, isJsonObject, type Json, type JsonObject, textAt, withReferences } from "@driftline/model";
import { type Digest, hideEncoded, hideLeaves, hideWhole } from "./digest.ts";
import { namesCredential } from "./names.ts";
import { mapItems, mapValues } from "./rewrite.ts";
import { hideSecret, isSecret } from "./secret.ts";

/** `env`, and what custom resources and charts call it: `extraEnv`, `envVars`, `environment`. */
const ENVIRONMENT_FIELD = /(?:^env|Env)(?:s|Vars|ironment(?:Variables)?)?$/;

/** Annotations in which tools keep a copy of the object, often compressed, or a credential. */
const COPYING_ANNOTATION =
  /last-?applied(?![-_.]?(?:hash|time|revision|version|generation))|^kapp\.k14s\.io\/original(?:-diff)?$|\.cattle\.io\/applied$|^openshift\.io\/token-secret\.value$/i;
/** A manifest as JSON or YAML, anything gzipped or zipped into base64, or a recorded command with a literal. */
const COPYING_VALUE = /\bapiVersion\\*"?\s*:|"(?:data|stringData|env)\\*"\s*:|^(?:H4sI|UEsDB)|--from-literal/;

/** Hides what needs no rule. */
export function hideByDefault(object: JsonObject, digest: Digest): Json {
  if (!isSecret(object)) return hideWithin(object, digest);
  return mapValues(hideSecret(object, digest), (field, key) =>
    key === "metadata" ? hideWithin(field, digest) : field,
  );
}

/** At any depth: a template or a policy may hold a whole Secret, and any kind a Pod spec. */
function hideWithin(value: Json, digest: Digest): Json {
  if (isJsonArray(value)) return mapItems(value, (item) => hideWithin(item, digest));
  if (!isJsonObject(value)) return value;
  const isConfigMap = value.kind === "ConfigMap";
  return mapValues(value, (field, key) => {
    // Only these two, since most nested objects of that kind are references to a Secret.
    if (value.kind === "Secret" && (key === "data" || key === "stringData")) return hideLeaves(field, digest);
    if (typeof field !== "object" || field === null || key === "managedFields") return field;
    if (key === "annotations" && isJsonObject(field)) return hideCopies(field, digest);
    if (isConfigMap && isJsonObject(field) && (key === "data" || key === "binaryData")) {
      return hideSettings(field, value, key === "data" ? hideWhole : hideEncoded, digest);
    }
    const inner = hideWithin(field, digest);
    return ENVIRONMENT_FIELD.test(key) ? hideVariables(inner, digest) : inner;
  });
}

function hideCopies(annotations: JsonObject, digest: Digest): JsonObject {
  return mapValues(annotations, (value, key) => {
    if (typeof value !== "string") return hideWithin(value, digest);
    return COPYING_ANNOTATION.test(key) || COPYING_VALUE.test(value) ? digest(value) : value;
  });
}

function hideSettings(data: JsonObject, configMap: JsonObject, hide: typeof hideWhole, digest: Digest): JsonObject {
  const isRelease = ["owner", "OWNER"].some((label) =>
    /^(?:helm|tiller)$/i.test(textAt(configMap, ["metadata", "labels", label]) ?? ""),
  );
  return mapValues(data, (value, key) =>
    namesCredential(key) || (isRelease && key === "release") ? hide(value, digest) : value,
  );
}

/** Variables come as `{name, value}` items, as `NAME=value` items, or as a map. */
function hideVariables(variables: Json, digest: Digest): Json {
  if (isJsonObject(variables)) {
    return mapValues(variables, (value, name) =>
      typeof value !== "object" && namesCredential(name) ? hideWhole(value, digest) : value,
    );
  }
  if (!isJsonArray(variables)) return variables;
  let names: Set<string | undefined> | undefined;
  return mapItems(variables, (item) => {
    if (typeof item === "string") {
      return item.includes("=") && namesCredential(item.slice(0, item.indexOf("="))) ? digest(item) : item;
    }
    if (!isJsonObject(item) || item.value === undefined || !namesCredential(textAt(item, ["name"]) ?? "")) return item;
    names ??= new Set(variables.map((other) => textAt(other, ["name"])));
    const references = typeof item.value === "string" ? referencesIn(item.value, names) : [];
    const hidden = hideWhole(item.value, digest);
    return { ...item, value: references.length > 0 ? withReferences(String(hidden), references) : hidden };
  });
}

/** Only those to variables of the same list, whose names show anyway. */
function referencesIn(value: string, names: ReadonlySet<string | undefined>): string[] {
  const candidates = [...value.matchAll(/\$\$|\$\(([^$)]+)\)/g)].flatMap(([, name]) => name ?? []);
  return [...new Set(candidates)].filter((name) => names.has(name));
}
