import { isJsonObject, type Json, parseJson, type SchemaDocument, textAt, valueAt } from "@driftline/model";
import { fromOpenApi } from "@driftline/schema";
import { type KubeClient, parseAnswer } from "./client.ts";
import { apiPath } from "./resource.ts";

/** An add-on's server that hangs must not hold up the rest for long. */
const TIMEOUT_MS = 20_000;

/** Gives the hash of a version's document, which changes with its content, or `undefined` if there is none. */
export type SchemaIndex = (group: string, version: string) => string | undefined;

export async function fetchSchemaIndex(client: KubeClient, signal?: AbortSignal): Promise<SchemaIndex> {
  const paths = valueAt(await client.getJson("/openapi/v3", { signal }), ["paths"]);
  return (group, version) => {
    const entry = valueAt(paths, [apiPath(group, version)]);
    if (!isJsonObject(entry)) return undefined;
    return /[?&]hash=(\w+)/.exec(textAt(entry, ["serverRelativeURL"]) ?? "")?.[1] ?? "";
  };
}

/** It asks with no hash, since a hash that has just gone stale is answered by a redirect. */
export async function fetchSchema(
  client: KubeClient,
  group: string,
  version: string,
  signal?: AbortSignal,
): Promise<SchemaDocument> {
  const path = `/openapi/v3/${apiPath(group, version)}`;
  const text = await client.getText(path, { signal, timeoutMs: TIMEOUT_MS });
  return fromOpenApi(group, version, componentsIn(text) ?? parseAnswer(text, path));
}

/** Most of a document is its paths, which come first and are of no use. Only the true start of the rest parses. */
function componentsIn(text: string): Json | undefined {
  const start = text.indexOf(',"components":{"schemas":');
  try {
    return start < 0 ? undefined : parseJson(`{${text.slice(start + 1)}`);
  } catch {
    return undefined;
  }
}
