import type { SchemaDocument, ServedKind } from "@driftline/model";
import generated from "./built-in.generated.json" with { type: "json" };

/** What scripts/generate-schema.ts learns from a real API server. */
export interface BuiltInSchema {
  readonly formatVersion: 1;
  readonly kubernetes: string;
  readonly kinds: readonly ServedKind[];
  readonly groupVersions: readonly Omit<SchemaDocument, "types">[];
  readonly types: SchemaDocument["types"];
  /** By type, the scalar fields in which the server stores `false`, `0` or `""` as given. OpenAPI does not say. */
  readonly keepsZero: { readonly [type: string]: readonly string[] };
}

// The compiler widens the literals of a JSON module, so it cannot check this; a test does.
export const BUILT_IN = generated as unknown as BuiltInSchema;
