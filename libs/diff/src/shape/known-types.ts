import type { KnownTypeField } from "@driftline/model";
import { BUILT_IN } from "@driftline/schema/built-in";
import { ShapeCompiler } from "./compiler.ts";
import { ANY, type Field, objectShapeOf, type Shape } from "./shape.ts";

const BORROWED = new ShapeCompiler({ types: BUILT_IN.types, authoritative: false, borrowed: true });
const QUANTITY: Field = { id: "", shape: { kind: "scalar", format: "quantity" } };

/** The types, as Argo CD names them, that OpenAPI does not describe as structs. */
const UNSTRUCTURED = new Map<string, Shape>([
  ["core/Quantity", QUANTITY.shape],
  ["core/v1/ResourceList", { kind: "object", isMap: true, ownedWhole: false, field: () => QUANTITY }],
  ["meta/v1/Duration", { kind: "scalar", format: "duration" }],
  ["meta/v1/Time", { kind: "scalar", format: "time" }],
]);

/** The field, with built-in types put at the places that the rules name. A type that is not known changes nothing. */
export function withKnownTypes(root: Field, known: readonly KnownTypeField[]): Field {
  return known.reduce((field, entry) => {
    const shape = shapeOfType(entry.type);
    return shape.kind === "any" ? field : graft(field, entry.field.split("."), shape);
  }, root);
}

function shapeOfType(type: string): Shape {
  const prefix = type.startsWith("meta/") ? "io.k8s.apimachinery.pkg.apis" : "io.k8s.api";
  return UNSTRUCTURED.get(type) ?? BORROWED.named(`${prefix}.${type.replaceAll("/", ".")}`);
}

/** A dotted path names no list positions: it goes through every item of a list on its way. */
function graft(field: Field, steps: readonly string[], known: Shape): Field {
  const { shape } = field;
  if (shape.kind === "list") return { ...field, shape: { ...shape, item: graft(shape.item, steps, known) } };
  const [step, ...rest] = steps;
  const object = objectShapeOf(field);
  const grafted: Shape =
    step === undefined
      ? known
      : { ...object, field: (name) => (name === step ? graft(object.field(name), rest, known) : object.field(name)) };
  return { ...field, shape: grafted, ...(shape.kind === "any" && { itemsIfList: { ...ANY, shape: grafted } }) };
}
