/** Writes the bundled schema of the built-in kinds, from a real API server that it starts: `npm run generate:schema`. */
import { writeFileSync } from "node:fs";
import {
  joinApiVersion,
  kindKey,
  type SchemaDocument,
  type SchemaNode,
  type ServedKind,
  textAt,
} from "@driftline/model";
import { fromOpenApi } from "@driftline/schema";
import type { BuiltInSchema } from "@driftline/schema/built-in";
import { type ControlPlane, startControlPlane } from "@driftline/testkit";
import { type Decoder, startDecoder } from "./schema/decoder.ts";
import { probeKeptZeros } from "./schema/kept-zeros.ts";
import { collectionPath, servedVersions } from "./schema/served-api.ts";

const TARGET = new URL("../libs/schema/src/built-in.generated.json", import.meta.url);

async function learn(cluster: ControlPlane, decoder: Decoder): Promise<BuiltInSchema> {
  const kinds = new Map<string, ServedKind>();
  const groupVersions: Omit<SchemaDocument, "types">[] = [];
  const types: Record<string, SchemaNode> = {};
  const kept = new Map<string, string[]>();
  for (const served of await servedVersions(cluster)) {
    const { types: reached, ...groupVersion } = fromOpenApi(served.group, served.version, served.openApi);
    console.error(`Probing ${joinApiVersion(served.group, served.version)}`);
    groupVersions.push(groupVersion);
    Object.assign(types, reached);
    for (const kind of served.kinds) {
      const versions = [...(kinds.get(kindKey(kind))?.versions ?? []), served.version];
      kinds.set(kindKey(kind), { ...kind, versions });
      const collection = collectionPath(kind, served.version, "default");
      const root = groupVersion.kinds[kind.kind] ?? "";
      await probeKeptZeros(reached, root, (object) => decoder.decode(collection, object), kept);
    }
  }
  return {
    formatVersion: 1,
    kubernetes: textAt(await cluster.request("GET", "/version"), ["gitVersion"]) ?? "",
    kinds: [...kinds.values()],
    groupVersions,
    types: sorted(Object.entries(types)),
    keepsZero: sorted([...kept].filter(([, fields]) => fields.length > 0)),
  };
}

function sorted<T>(entries: [string, T][]): Record<string, T> {
  return Object.fromEntries(entries.sort(([left], [right]) => (left < right ? -1 : 1)));
}

/** One kind or type a line, so that a new Kubernetes release gives a readable diff. */
function format(value: unknown, levels: number): string {
  if (levels === 0 || typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[\n${value.map((item) => format(item, levels - 1)).join(",\n")}\n]`;
  const members = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}:${format(item, levels - 1)}`);
  return `{\n${members.join(",\n")}\n}`;
}

// These would refuse or alter a probe before the decoder sees it.
const cluster = await startControlPlane({
  flags: ["--disable-admission-plugins=ServiceAccount,Priority,RuntimeClass"],
});
try {
  const decoder = await startDecoder(cluster);
  const schema = await learn(cluster, decoder).finally(decoder.stop);
  writeFileSync(TARGET, `${format(schema, 2)}\n`);
  console.log(`${schema.kinds.length} kinds and ${Object.keys(schema.types).length} types of ${schema.kubernetes}`);
} finally {
  await cluster.stop();
}
