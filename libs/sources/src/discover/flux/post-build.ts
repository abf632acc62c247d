import { type DesiredObject, toPointer } from "@driftline/model";
import type { Dependent } from "../../engine/dependent.ts";
import { Fields } from "../../fields.ts";
import { type KustomizeRender, objectsInOutput } from "../../render/kustomize.ts";
import { differingPaths } from "../../render/volatile.ts";
import { SourceError } from "../../source-error.ts";
import type { ClusterReader } from "../cluster-reader.ts";
import { envsubst, requireWithinLimit } from "./envsubst.ts";

const OPT_OUT = "kustomize.toolkit.fluxcd.io/substitute";

/** The substitution that a Kustomization's `postBuild` asks for, if any. */
export async function postBuildOf(
  postBuild: Fields,
  namespace: string,
  dependent: Dependent,
  reader: ClusterReader,
): Promise<KustomizeRender["postBuild"]> {
  const entries: { name: string; value: string; isSecret?: boolean }[] = [];
  for (const reference of postBuild.list("substituteFrom")) {
    const kind = reference.text("kind") === "Secret" ? "Secret" : "ConfigMap";
    const name = reference.text("name") ?? "";
    const data = await reader.entriesOf(dependent, kind, namespace, name);
    if (!data && !reference.flag("optional"))
      throw new SourceError(`postBuild needs ${kind} ${namespace}/${name}, which does not exist`);
    entries.push(...Object.entries(data ?? {}).map(([name, value]) => ({ name, value, isSecret: kind === "Secret" })));
  }
  entries.push(...Object.entries(postBuild.textMap("substitute")).map(([name, value]) => ({ name, value })));
  if (entries.length === 0 && postBuild.text("substituteStrategy") !== "Always") return undefined;
  const variables = new Map(entries.map(({ name, value }) => [name, value.replaceAll("\n", "")]));
  const secrets = new Map(entries.map(({ name, isSecret }) => [name, isSecret]));
  const disguised = new Map([...variables].map(([name, value]) => [name, secrets.get(name) ? disguise(value) : value]));
  return {
    inputs: [[...variables], [...disguised]],
    apply(output) {
      const [text, other] = [substitute(output, variables), substitute(output, disguised)];
      const objects = objectsInOutput(text);
      return text === other ? objects : withSensitive(objects, objectsInOutput(other));
    },
  };
}

/** Another value of the same shape, so that the YAML around it means the same. An escape such as `\n` is left alone. */
function disguise(value: string): string {
  return value.replace(/\\.|(\d)|(\p{L})/gu, (whole, digit, letter) => {
    if (digit) return digit === "1" ? "2" : "1";
    return letter ? (letter === "a" ? "b" : "a") : whole;
  });
}

/** What changes with the values from Secrets holds a part of one. */
function withSensitive(objects: readonly DesiredObject[], disguised: readonly DesiredObject[]): DesiredObject[] {
  return objects.map((desired, at) => {
    const sensitive = [...differingPaths(desired.object, disguised[at]?.object)].map(toPointer);
    return sensitive.length > 0 ? { ...desired, sensitive } : desired;
  });
}

/** It works on the text, as Flux does, so that `replicas: ${count}` becomes a number. */
function substitute(output: string, variables: ReadonlyMap<string, string>): string {
  let length = 0;
  const documents = output.split(/^(?=---$)/m).map((document) => {
    const expanded = optsOut(document) ? document : envsubst(document, variables);
    length += expanded.length;
    requireWithinLimit(length);
    return expanded;
  });
  return documents.join("");
}

function optsOut(document: string): boolean {
  if (!document.includes(OPT_OUT)) return false;
  const metadata = Fields.parse(document, "the output of kustomize").at("metadata");
  return [metadata.text("labels", OPT_OUT), metadata.text("annotations", OPT_OUT)].includes("disabled");
}
