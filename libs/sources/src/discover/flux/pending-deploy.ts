import { ManifestError } from "@driftline/manifest";
import { getOwn, isJsonObject, type Json, type JsonObject, jsonEqual } from "@driftline/model";
import type { Dependent } from "../../engine/dependent.ts";
import { highestVersion } from "../../fetch/versions.ts";
import { Fields, mergeDeep } from "../../fields.ts";
import { SourceError } from "../../source-error.ts";
import type { DeployedRelease } from "../helm/releases.ts";
import type { FluxContext } from "./context.ts";
import { type FluxRef, referenceIn } from "./objects.ts";

const MAX_NAMED_VALUES = 5;

interface HelmRelease {
  readonly ref: FluxRef;
  readonly spec: Fields;
}

/** Says which chart and values a HelmRelease asks for that its deployed revision does not have. It shows no value. */
export async function pendingDeployOf(
  flux: FluxContext,
  dependent: Dependent,
  release: HelmRelease,
  deployed: DeployedRelease,
): Promise<string | undefined> {
  const chart = pendingChart(flux, dependent, release, deployed.chartVersion);
  const values = await pendingValues(flux, dependent, release, deployed.values);
  const more = values.length > MAX_NAMED_VALUES ? ` and ${values.length - MAX_NAMED_VALUES} more` : "";
  const sentences = [
    chart && `The chart ${chart} is not deployed yet; the release has ${deployed.chartVersion}.`,
    values.length > 0 && `These values are not deployed yet: ${values.slice(0, MAX_NAMED_VALUES).join(", ")}${more}.`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

function pendingChart(
  { objects }: FluxContext,
  dependent: Dependent,
  { ref, spec }: HelmRelease,
  version: string,
): string | undefined {
  const template = spec.at("chart", "spec");
  const source = referenceIn(spec.has("chartRef") ? spec.at("chartRef") : template.at("sourceRef"), ref.namespace);
  const constraint = source.kind === "HelmRepository" ? template.text("version") : undefined;
  if (constraint && constraint !== version && !highestVersion([version], constraint)) return constraint;

  const chart = spec.has("chartRef") ? source : { ...source, kind: "HelmChart", name: `${ref.namespace}-${ref.name}` };
  const published = objects.artifact(dependent, chart)?.revision;
  if (published === undefined) return undefined;
  if (chart.kind === "HelmChart") return published === version ? undefined : published;
  // Flux adds the start of an OCI artifact's digest to the version, unless it is told not to track digests.
  const digest = chart.kind === "OCIRepository" ? /\+([\da-f]{12})$/.exec(version)?.[1] : undefined;
  return digest && !published.includes(`:${digest}`) ? published : undefined;
}

/** The dotted paths of the values that differ. Where the values cannot all be read, none is said to differ. */
async function pendingValues(
  { reader }: FluxContext,
  dependent: Dependent,
  { ref, spec }: HelmRelease,
  deployed: Json | undefined,
): Promise<string[]> {
  let wanted: JsonObject = {};
  // Helm's `--set` syntax gives these their type and shape, so they are not compared.
  const targets: string[] = [];
  try {
    for (const from of spec.list("valuesFrom")) {
      const kind = from.text("kind") === "Secret" ? "Secret" : "ConfigMap";
      const key = from.text("valuesKey") ?? "values.yaml";
      const target = from.text("targetPath");
      if (target) {
        targets.push(target.replace(/\[.*/s, "").replaceAll("\\", ""));
        continue;
      }
      const text = getOwn(await reader.entriesOf(dependent, kind, ref.namespace, from.text("name") ?? ""), key);
      if (text === undefined && !from.flag("optional")) return [];
      wanted = mergeDeep(wanted, Fields.parse(text ?? "", key).json);
    }
  } catch (error) {
    if (error instanceof SourceError || error instanceof ManifestError) return [];
    throw error;
  }
  const [asked, has] = [new Map(leavesOf(mergeDeep(wanted, spec.at("values").json))), new Map(leavesOf(deployed))];
  const paths = new Set([...asked.keys(), ...(spec.flag("upgrade", "preserveValues") ? [] : has.keys())]);
  return [...paths].filter(
    (path) =>
      !jsonEqual(asked.get(path), has.get(path)) && !targets.some((target) => `${path}.`.startsWith(`${target}.`)),
  );
}

function* leavesOf(value: Json | undefined, path = ""): Generator<[path: string, value: Json]> {
  if (isJsonObject(value)) {
    for (const [key, item] of Object.entries(value)) yield* leavesOf(item, path ? `${path}.${key}` : key);
  } else if (value !== undefined && value !== null) {
    // Flux hands each number to Helm as a float.
    yield [path, typeof value === "bigint" ? Number(value) : value];
  }
}
