import type { SchemaDocument, ServedKind } from "@driftline/model";

/** The kinds and schemas of a bare cluster, for when there is no cluster to ask. */
export async function loadBuiltIn(): Promise<{ kinds: ServedKind[]; documents: SchemaDocument[] }> {
  const { kinds, groupVersions, types } = (await import("./built-in.ts")).BUILT_IN;
  return { kinds: [...kinds], documents: groupVersions.map((groupVersion) => ({ ...groupVersion, types })) };
}
