import {
  getOwn,
  joinApiVersion,
  type KubeObject,
  kindKey,
  refOf,
  type SchemaDocument,
  type ServedKind,
  splitApiVersion,
} from "@driftline/model";
import { fromCrd, loadBuiltIn } from "@driftline/schema";
import { haveOneShape, modern } from "./old-versions.ts";

/** What a cluster would have told, worked out from objects alone. */
export interface KnownKinds {
  readonly kinds: readonly ServedKind[];
  readonly documents: readonly SchemaDocument[];
  /** The kinds that have no schema at the version of their live objects. */
  readonly schemaless: readonly ServedKind[];
}

/**
 * The built-in kinds, those of the CRDs in either input, and a guess for any other. A kind that has live objects is
 * served at their versions alone, since nothing here can convert them.
 */
export async function knownKinds(live: readonly KubeObject[], desired: readonly KubeObject[]): Promise<KnownKinds> {
  const builtIn = await loadBuiltIn();
  const kinds = new Map(builtIn.kinds.map((kind) => [kindKey(kind), kind]));
  const documents = new Map(builtIn.documents.map((document) => [keyOf(document), document]));
  // The live CRD comes last and wins: it is the one by which the server has pruned and defaulted.
  for (const defined of [...desired, ...live].flatMap((object) => fromCrd(object) ?? [])) {
    kinds.set(kindKey(defined.kind), defined.kind);
    for (const document of defined.documents)
      documents.set(keyOf(document), merge(documents.get(keyOf(document)), document));
  }

  const [liveByKind, desiredByKind] = [groupByKind(live), groupByKind(desired)];
  const used = [...new Set([...liveByKind.keys(), ...desiredByKind.keys()])].flatMap((key) => {
    const objects = liveByKind.get(key) ?? desiredByKind.get(key) ?? [];
    const kind = servedAs(objects, kinds.get(key), liveByKind.has(key));
    return kind ? [kind] : [];
  });
  for (const kind of used) {
    kinds.set(kindKey(kind), kind);
    for (const document of borrowedSchemas(kind, builtIn.documents)) {
      documents.set(keyOf(document), merge(document, documents.get(keyOf(document)) ?? document));
    }
  }

  const documentsOf = ({ group, versions }: ServedKind): (SchemaDocument | undefined)[] =>
    versions.map((version) => documents.get(keyOf({ group, version })));
  return {
    kinds: [...kinds.values()],
    documents: [...new Set(used.flatMap(documentsOf))].flatMap((document) => document ?? []),
    schemaless: used.filter(
      (kind) => liveByKind.has(kindKey(kind)) && documentsOf(kind).some((document) => !document?.kinds[kind.kind]),
    ),
  };
}

function servedAs(
  objects: readonly KubeObject[],
  known: ServedKind | undefined,
  areLive: boolean,
): ServedKind | undefined {
  const [first] = objects;
  if (!first) return undefined;
  const { group, kind } = refOf(first);
  const versions = [...new Set(objects.map(({ apiVersion }) => splitApiVersion(apiVersion).version))];
  if (known) return areLive ? { ...known, versions } : known;
  // A live object has a namespace exactly if its kind does. A manifest may leave it out, so there the name decides.
  const namespaced = objects.some(({ metadata }) => metadata.namespace) || (!areLive && !kind.startsWith("Cluster"));
  return { group, kind, plural: `${kind.toLowerCase()}s`, namespaced, versions };
}

/** A version that Kubernetes has since dropped gets the schema of its successor, whose lists have the same keys. */
function borrowedSchemas(served: ServedKind, builtIn: readonly SchemaDocument[]): SchemaDocument[] {
  const { group, kind } = served;
  const successors = builtIn.filter(
    (document) => document.group === modern(served).group && getOwn(document.kinds, kind),
  );
  return served.versions.flatMap((version) => {
    if (successors.some((document) => document.group === group && document.version === version)) return [];
    const successor = successors.find((document) => haveOneShape(served, document.version, version)) ?? successors[0];
    return successor
      ? [{ group, version, kinds: { [kind]: successor.kinds[kind] ?? "" }, types: successor.types }]
      : [];
  });
}

function groupByKind(objects: readonly KubeObject[]): Map<string, KubeObject[]> {
  const groups = new Map<string, KubeObject[]>();
  for (const object of objects) {
    const key = kindKey(refOf(object));
    const group = groups.get(key) ?? [];
    group.push(object);
    groups.set(key, group);
  }
  return groups;
}

function merge(known: SchemaDocument | undefined, added: SchemaDocument): SchemaDocument {
  return { ...added, kinds: { ...known?.kinds, ...added.kinds }, types: { ...known?.types, ...added.types } };
}

function keyOf({ group, version }: Pick<SchemaDocument, "group" | "version">): string {
  return joinApiVersion(group, version);
}
