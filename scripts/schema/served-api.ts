import { itemsAt, type Json, joinApiVersion, type ServedKind, textAt, valueAt } from "@driftline/model";
import type { ControlPlane } from "@driftline/testkit";

export interface ServedVersion {
  readonly group: string;
  readonly version: string;
  readonly openApi: Json;
  /** The kinds that can be stored and listed, each with this version alone. */
  readonly kinds: readonly ServedKind[];
}

/** Every group and version that the server has and describes, a group's preferred version first. */
export async function servedVersions({ request }: ControlPlane): Promise<ServedVersion[]> {
  const named = itemsAt(await request("GET", "/apis"), ["groups"]).flatMap((group) =>
    itemsAt(group, ["versions"]).map((version) => ({
      group: textAt(group, ["name"]) ?? "",
      version: textAt(version, ["version"]) ?? "",
    })),
  );
  const described = valueAt(await request("GET", "/openapi/v3"), ["paths"]);
  const served: ServedVersion[] = [];
  for (const { group, version } of [{ group: "", version: "v1" }, ...named]) {
    const root = apiRoot(group, version);
    if (valueAt(described, [root.slice(1)]) === undefined) continue;
    const kinds = itemsAt(await request("GET", root), ["resources"])
      .filter((resource) => itemsAt(resource, ["verbs"]).includes("watch"))
      .map((resource) => ({
        group,
        kind: textAt(resource, ["kind"]) ?? "",
        plural: textAt(resource, ["name"]) ?? "",
        namespaced: valueAt(resource, ["namespaced"]) === true,
        versions: [version],
      }));
    if (kinds.length > 0) served.push({ group, version, kinds, openApi: await request("GET", `/openapi/v3${root}`) });
  }
  return served;
}

export function collectionPath({ group, plural, namespaced }: ServedKind, version: string, namespace: string): string {
  return `${apiRoot(group, version)}${namespaced ? `/namespaces/${namespace}` : ""}/${plural}`;
}

function apiRoot(group: string, version: string): string {
  return `/${group === "" ? "api" : "apis"}/${joinApiVersion(group, version)}`;
}
