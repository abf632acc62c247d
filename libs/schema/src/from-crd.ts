import {
  itemsAt,
  type Json,
  type KubeObject,
  type SchemaDocument,
  type ServedKind,
  textAt,
  valueAt,
} from "@driftline/model";
import { toKindNode } from "./to-node.ts";

export interface DefinedKind {
  readonly kind: ServedKind;
  readonly documents: SchemaDocument[];
}

/** The kind that a CustomResourceDefinition (v1 or v1beta1) defines, or `undefined` if the object defines none. */
export function fromCrd(crd: KubeObject): DefinedKind | undefined {
  if (crd.kind !== "CustomResourceDefinition") return undefined;
  const { spec } = crd;
  const group = textAt(spec, ["group"]);
  const kind = textAt(spec, ["names", "kind"]);
  const plural = textAt(spec, ["names", "plural"]);
  const served = servedVersions(spec);
  if (!group || !kind || !plural || served.length === 0) return undefined;

  const keepsUnknownFields = (valueAt(spec, ["preserveUnknownFields"]) ?? crd.apiVersion.endsWith("beta1")) === true;
  const documents = served.map(({ version, schema }) => {
    const name = [...group.split(".").reverse(), version, kind].join(".");
    return { group, version, kinds: { [kind]: name }, types: { [name]: toKindNode(schema, { keepsUnknownFields }) } };
  });
  const namespaced = textAt(spec, ["scope"]) !== "Cluster";
  return { kind: { group, kind, plural, namespaced, versions: served.map(({ version }) => version) }, documents };
}

function servedVersions(spec: Json | undefined): { readonly version: string; readonly schema: Json | undefined }[] {
  const listed = itemsAt(spec, ["versions"]);
  const shared = valueAt(spec, ["validation", "openAPIV3Schema"]);
  return (listed.length > 0 ? listed : [{ name: textAt(spec, ["version"]) }])
    .filter((entry) => valueAt(entry, ["served"]) !== false)
    .map((entry) => ({
      version: textAt(entry, ["name"]) ?? "",
      schema: valueAt(entry, ["schema", "openAPIV3Schema"]) ?? shared,
    }))
    .filter(({ version }) => version !== "")
    .sort((left, right) => byPreference(left.version, right.version));
}

/** Kubernetes' order: stable, beta, alpha, each with the highest numbers first; then other names alphabetically. */
function byPreference(left: string, right: string): number {
  const [leftRank, rightRank] = [rankOf(left), rankOf(right)];
  const gap = rightRank.map((part, at) => part - (leftRank[at] ?? 0)).find((difference) => difference !== 0);
  return gap ?? (left < right ? -1 : 1);
}

function rankOf(version: string): readonly number[] {
  const [, major, stage, minor = "0"] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  if (major === undefined) return [0, 0, 0];
  return [stage === undefined ? 3 : stage === "beta" ? 2 : 1, Number(major), Number(minor)];
}
