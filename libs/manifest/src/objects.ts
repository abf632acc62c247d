import { isJsonArray, isJsonObject, type Json, type JsonObject, type KubeObject } from "@driftline/model";
import { readDocuments } from "./documents.ts";
import { hintFor } from "./hints.ts";
import { ManifestError } from "./manifest-error.ts";
import { firstContentLine } from "./split.ts";

const HOOK_ANNOTATIONS = ["argocd.argoproj.io/hook", "helm.sh/hook"];

type Reject = (reason: string) => never;

/** The objects in a YAML or JSON stream. A `List` or `…List` is its items. */
export function parseManifests(text: string, file: string): KubeObject[] {
  return readDocuments(text, file).flatMap(({ value, piece }) =>
    objectsIn(value, "the document", (reason) => {
      throw new ManifestError(file, firstContentLine(piece), reason + hintFor(piece));
    }),
  );
}

function objectsIn(value: Json, subject: string, reject: Reject): KubeObject[] {
  if (isJsonArray(value)) return itemsOf(value, {}, reject);
  if (!isJsonObject(value)) return reject(`${subject} is not a Kubernetes object`);
  if (Object.keys(value).length === 0) return [];
  const { apiVersion, kind, items } = value;
  if (!isText(kind)) return reject(`${subject} has no kind`);
  if (isList(kind, value)) {
    // The API server leaves the type out of a typed list's items.
    const implied = kind === "List" ? {} : { apiVersion, kind: kind.slice(0, -"List".length) };
    return itemsOf(isJsonArray(items) ? items : [], implied, reject);
  }
  if (!isText(apiVersion)) return reject(`${subject} has no apiVersion`);
  const metadata = checkedMetadata(value.metadata, (reason) => reject(`${subject} ${reason}`));
  return [{ ...value, apiVersion, kind, metadata }];
}

function itemsOf(items: readonly Json[], implied: JsonObject, reject: Reject): KubeObject[] {
  return items.flatMap((item, at) =>
    item === null ? [] : objectsIn(isJsonObject(item) ? { ...implied, ...item } : item, `item ${at + 1}`, reject),
  );
}

/** A custom kind may end in `List` too; such an object has a name, and no items. */
function isList(kind: string, { items, metadata }: JsonObject): boolean {
  if (!kind.endsWith("List")) return false;
  const named = isJsonObject(metadata) && isText(metadata.name);
  return isJsonArray(items) || (!named && (items === undefined || items === null));
}

function checkedMetadata(metadata: Json | undefined, reject: Reject): KubeObject["metadata"] {
  if (!isJsonObject(metadata)) return reject("has no metadata.name");
  const { namespace, ...rest } = metadata;
  for (const field of ["name", "namespace"]) {
    if (typeof (metadata[field] ?? "") !== "string") reject(`has a metadata.${field} that is not text; quote it`);
  }
  for (const field of ["labels", "annotations"]) {
    const map = metadata[field] ?? {};
    if (!isJsonObject(map)) return reject(`has metadata.${field} that are not a map`);
    if (Object.values(map).some((value) => value !== null && typeof value !== "string")) {
      reject(`has a value in metadata.${field} that is not text; quote it`);
    }
  }
  return { ...(isText(namespace) ? metadata : rest), name: nameOf(metadata, reject) };
}

/** A hook is never compared, so the prefix of its generated names will do as its name. */
function nameOf({ name, generateName, annotations }: JsonObject, reject: Reject): string {
  if (isText(name)) return name;
  if (!isText(generateName)) return reject("has no metadata.name");
  const isHook = isJsonObject(annotations) && HOOK_ANNOTATIONS.some((key) => key in annotations);
  return isHook ? generateName : reject("has only a generateName, so no live object can be matched to it");
}

function isText(value: Json | undefined): value is string {
  return typeof value === "string" && value !== "";
}
