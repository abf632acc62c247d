import {
  isJsonObject,
  itemsAt,
  type Json,
  type JsonObject,
  type ScalarFormat,
  type SchemaNode,
  setOwn,
  textAt,
} from "@driftline/model";

export const OBJECT_META = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

const ANY: SchemaNode = { kind: "any" };

/** Named types that are written as scalars, though not declared as such. */
const SCALAR_TYPES = new Map<string, ScalarFormat>([
  ["io.k8s.apimachinery.pkg.api.resource.Quantity", "quantity"],
  ["io.k8s.apimachinery.pkg.util.intstr.IntOrString", "int-or-string"],
  ["io.k8s.apimachinery.pkg.apis.meta.v1.Duration", "duration"],
  ["io.k8s.apimachinery.pkg.apis.meta.v1.Time", "time"],
  ["io.k8s.apimachinery.pkg.apis.meta.v1.MicroTime", "time"],
]);

const FORMATS = new Map<string, ScalarFormat>([
  ["int-or-string", "int-or-string"],
  ["quantity", "quantity"],
  ["byte", "bytes"],
  ["duration", "duration"],
  ["date-time", "time"],
  ["datetime", "time"],
  ["double", "double"],
]);

const TYPES = new Map<string, "string" | "number" | "boolean">([
  ["string", "string"],
  ["integer", "number"],
  ["number", "number"],
  ["boolean", "boolean"],
]);

/** A CRD cannot name Quantity or Duration. Generators leave a pattern that lists the type's units instead. */
const UNITS_IN_PATTERN: readonly (readonly [RegExp, ScalarFormat])[] = [
  [/\[KMGTPE\]i/, "quantity"],
  [/\bms\|s\|m\|h\b/, "duration"],
];

export interface Conversion {
  /** Called with each type that the schema refers to. */
  readonly onReference?: (name: string) => void;
  /** The server prunes nothing, as with a v1beta1 CRD. */
  readonly keepsUnknownFields?: boolean;
}

/** An OpenAPI schema as a node. What it does not understand becomes `any`, which is compared as plain JSON. */
export function toNode(schema: Json | undefined, conversion: Conversion): SchemaNode {
  if (!isJsonObject(schema)) return ANY;
  const node = withoutDefault(schema, conversion);
  return schema.default === undefined || schema.default === null ? node : { ...node, default: schema.default };
}

/** The schema of a whole object, whose `status` is never compared and whose metadata is always ObjectMeta. */
export function toKindNode(schema: Json | undefined, conversion: Conversion): SchemaNode {
  if (!isJsonObject(schema) || !isJsonObject(schema.properties)) return ANY;
  const { status: _status, ...properties } = schema.properties;
  return objectNode({ ...schema, properties, "x-kubernetes-embedded-resource": true }, conversion);
}

function withoutDefault(schema: JsonObject, conversion: Conversion): SchemaNode {
  const reference = textAt(schema, ["$ref"]) ?? textAt(schema, ["allOf", 0, "$ref"]);
  if (reference !== undefined) return referenceNode(reference.slice(reference.lastIndexOf("/") + 1), conversion);
  if (schema.type === "array") return listNode(schema, conversion);
  if (schema.type === "object" || isJsonObject(schema.properties)) return objectNode(schema, conversion);
  const type = TYPES.get(textAt(schema, ["type"]) ?? "");
  const format = formatOf(schema);
  if (type === undefined && format === undefined) return ANY;
  return { kind: "scalar", ...(type && { type }), ...(format && { format }) };
}

function referenceNode(name: string, conversion: Conversion): SchemaNode {
  const format = SCALAR_TYPES.get(name);
  if (format !== undefined) return { kind: "scalar", format };
  conversion.onReference?.(name);
  return { kind: "ref", name };
}

function formatOf(schema: JsonObject): ScalarFormat | undefined {
  const pattern = textAt(schema, ["pattern"]) ?? "";
  return (
    UNITS_IN_PATTERN.find(([units]) => units.test(pattern))?.[1] ??
    (schema["x-kubernetes-int-or-string"] === true ? "int-or-string" : FORMATS.get(textAt(schema, ["format"]) ?? ""))
  );
}

function listNode(schema: JsonObject, conversion: Conversion): SchemaNode {
  const items = toNode(schema.items, conversion);
  // Before 1.30, many built-in lists say how they merge only in the terms of a strategic merge patch.
  const mergeKey = textAt(schema, ["x-kubernetes-patch-merge-key"]);
  const merges = textAt(schema, ["x-kubernetes-patch-strategy"])?.includes("merge") === true;
  const listType = textAt(schema, ["x-kubernetes-list-type"]) ?? (merges ? (mergeKey ? "map" : "set") : "atomic");
  const mapKeys = itemsAt(schema, ["x-kubernetes-list-map-keys"]).filter((key) => typeof key === "string");
  const keys = mapKeys.length === 0 && mergeKey !== undefined ? [mergeKey] : mapKeys;
  if (listType === "map" && keys.length > 0) return { kind: "list", items, listType, keys };
  return { kind: "list", items, listType: listType === "set" ? "set" : "atomic" };
}

function objectNode(schema: JsonObject, conversion: Conversion): SchemaNode {
  const fields: Record<string, SchemaNode> = {};
  if (isJsonObject(schema.properties)) {
    for (const [name, property] of Object.entries(schema.properties))
      setOwn(fields, name, toNode(property, conversion));
  }
  if (schema["x-kubernetes-embedded-resource"] === true) {
    fields.apiVersion = fields.kind = { kind: "scalar", type: "string" };
    fields.metadata = { ...referenceNode(OBJECT_META, conversion), default: {} };
  }
  const others = othersOf(schema, conversion);
  const atomic = schema["x-kubernetes-map-type"] === "atomic";
  return { kind: "object", fields, ...(others && { others }), ...(atomic && { atomic }) };
}

function othersOf(schema: JsonObject, conversion: Conversion): SchemaNode | undefined {
  if (isJsonObject(schema.additionalProperties)) return toNode(schema.additionalProperties, conversion);
  const open =
    conversion.keepsUnknownFields === true ||
    schema.additionalProperties === true ||
    schema["x-kubernetes-preserve-unknown-fields"] === true ||
    schema.properties === undefined;
  return open ? ANY : undefined;
}
