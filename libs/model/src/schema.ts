import type { Json } from "./json.ts";

/** What a scalar means, where its spelling can vary. */
export type ScalarFormat = "quantity" | "int-or-string" | "bytes" | "duration" | "time" | "double";

/** What an OpenAPI schema says of a value, less all that comparing does not need. */
export type SchemaNode = { readonly default?: Json } & (
  | { readonly kind: "any" }
  | { readonly kind: "scalar"; readonly type?: "string" | "number" | "boolean"; readonly format?: ScalarFormat }
  | {
      readonly kind: "object";
      readonly fields: { readonly [name: string]: SchemaNode };
      /** The schema of all other keys. Without it the server prunes them. */
      readonly others?: SchemaNode;
      /** One manager owns it whole. */
      readonly atomic?: boolean;
    }
  | {
      readonly kind: "list";
      readonly items: SchemaNode;
      readonly listType: "atomic" | "set" | "map";
      readonly keys?: readonly string[];
    }
  | { readonly kind: "ref"; readonly name: string }
);

/** The schemas of one group and version. */
export interface SchemaDocument {
  readonly group: string;
  readonly version: string;
  /** Each kind's entry in `types`. */
  readonly kinds: { readonly [kind: string]: string };
  readonly types: { readonly [name: string]: SchemaNode };
}
