import {
  isJsonObject,
  itemsAt,
  type Json,
  type SchemaDocument,
  type SchemaNode,
  setOwn,
  textAt,
  valueAt,
} from "@driftline/model";
import { toKindNode, toNode } from "./to-node.ts";

/** The kinds of one group and version in an OpenAPI v3 document, and the types that they reach. */
export function fromOpenApi(group: string, version: string, document: Json): SchemaDocument {
  const schemas = valueAt(document, ["components", "schemas"]);
  const kinds: Record<string, string> = {};
  for (const [name, schema] of Object.entries(isJsonObject(schemas) ? schemas : {})) {
    if (!describesStoredObject(name, schema)) continue;
    for (const served of itemsAt(schema, ["x-kubernetes-group-version-kind"])) {
      const kind = textAt(served, ["kind"]);
      if (kind && textAt(served, ["group"]) === group && textAt(served, ["version"]) === version) {
        setOwn(kinds, kind, name);
      }
    }
  }

  const roots = new Set(Object.values(kinds));
  const reached = new Set(roots);
  const types: Record<string, SchemaNode> = {};
  const conversion = { onReference: (name: string) => reached.add(name) };
  // A set's iterator also visits what is added on the way.
  for (const name of reached) {
    setOwn(types, name, (roots.has(name) ? toKindNode : toNode)(valueAt(schemas, [name]), conversion));
  }
  return { group, version, kinds, types };
}

/** Lists, options and watch events have a kind too. */
function describesStoredObject(name: string, schema: Json | undefined): boolean {
  const metadata = valueAt(schema, ["properties", "metadata"]);
  const reference = textAt(metadata, ["$ref"]) ?? textAt(metadata, ["allOf", 0, "$ref"]) ?? "";
  return !name.startsWith("io.k8s.apimachinery.") && !reference.endsWith(".ListMeta");
}
