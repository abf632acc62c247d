import { isJsonArray, isJsonObject, type Json, type JsonObject } from "@driftline/model";

/** Where a kustomization names a file that kustomize reads. Lists are stepped through. */
export const KUSTOMIZATION_FILE_FIELDS = [
  "configurations",
  "crds",
  "openapi.path",
  "patches",
  "patches.path",
  "patchesJson6902.path",
  "patchesStrategicMerge",
  "replacements.path",
  "configMapGenerator.env",
  "configMapGenerator.envs",
  "configMapGenerator.files",
  "secretGenerator.env",
  "secretGenerator.envs",
  "secretGenerator.files",
  "helmCharts.valuesFile",
  "helmCharts.additionalValuesFiles",
];

/** The same for the configuration of a built-in generator or transformer. */
export const PLUGIN_FILE_FIELDS = ["path", "paths", "env", "envs", "files", "replacements.path", "targetFilePath"];

/** Each entry is a file, a folder or a URL. */
export const RESOURCE_FIELDS = ["resources", "bases", "components"];

/** Each entry is a file, a folder or a configuration in line. */
export const PLUGIN_FIELDS = ["generators", "transformers", "validators"];

/** The fields of `helmCharts` that kustomize hands to helm, which could take them for options or for other paths. */
export const CHART_FIELD_PATTERNS: Readonly<Record<string, RegExp>> = {
  name: /^\w[\w.-]*$/,
  releaseName: /^\w[\w.-]*$/,
  version: /^[^/]*$/,
  additionalValuesFiles: /^[^,"]*$/,
};

/** kustomize takes `Resources`, and even `reſources`, for `resources`. */
export function foldCase(key: string): string {
  return key.toUpperCase().toLowerCase();
}

/** The values at a dotted path, under any spelling of its keys. */
export function valuesAt(value: Json | undefined, field: string): Json[] {
  if (isJsonArray(value)) return value.flatMap((item) => valuesAt(item, field));
  if (field === "") return value === undefined || value === null ? [] : [value];
  if (!isJsonObject(value)) return [];
  const [step = "", ...rest] = field.split(".");
  return Object.entries(value).flatMap(([key, item]) =>
    foldCase(key) === foldCase(step) ? valuesAt(item, rest.join(".")) : [],
  );
}

/** kustomize reads a number or a boolean as text where it wants text. */
export function textsAt(value: Json, field: string): string[] {
  return valuesAt(value, field).flatMap((item) => (typeof item === "object" ? [] : [String(item)]));
}

/** The files that the fields name. A generator's file may be given as `key=path`. */
export function filesNamedIn(config: JsonObject, fields: readonly string[]): string[] {
  return fields.flatMap((field) =>
    textsAt(config, field).map((text) => (field.endsWith("files") ? text.slice(text.indexOf("=") + 1) : text)),
  );
}
