import type { ResourceRef } from "@driftline/model";

export const APPLICATION_TABS = ["drift", "resources", "history", "compare"] as const;
export type ApplicationTab = (typeof APPLICATION_TABS)[number];

export interface ApplicationAddress {
  readonly cluster: string;
  readonly application: string;
}

export type Route =
  | { readonly kind: "fleet" }
  | { readonly kind: "groups" }
  | { readonly kind: "history" }
  | { readonly kind: "images" }
  | { readonly kind: "clusters" }
  | { readonly kind: "cluster"; readonly cluster: string }
  | ({ readonly kind: "application"; readonly tab: ApplicationTab } & ApplicationAddress)
  | { readonly kind: "resource"; readonly cluster: string; readonly resource: ResourceRef };

/** Query parameters. An absent, empty or false one is left out of the URL. */
export type Params = { readonly [name: string]: string | number | boolean | null | undefined };

/** The address of a view. Paths mirror the REST API's. */
export function hrefOf(route: Route, params: Params = {}): string {
  return `/${segmentsOf(route).map(encodeSegment).join("/")}${queryString(params)}`;
}

export function applicationHref(cluster: string, application: string, params: Params = {}): string {
  return hrefOf({ kind: "application", cluster, application, tab: "drift" }, params);
}

export function queryString(params: Params): string {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (value !== undefined && value !== null && value !== "" && value !== false) query.set(name, String(value));
  }
  return query.size > 0 ? `?${query}` : "";
}

/** A resource as the API spells it in a path. */
export function resourceSegments({ group, kind, namespace, name }: ResourceRef): ResourceRef {
  return { group: group || "core", kind, namespace: namespace || "-", name };
}

export function encodeSegment(segment: string): string {
  // A lone surrogate would make the encoder throw.
  return encodeURIComponent(segment.replace(/\p{Surrogate}/gu, "\ufffd"));
}

function segmentsOf(route: Route): string[] {
  switch (route.kind) {
    case "fleet":
      return [];
    case "groups":
      return ["drift"];
    case "history":
    case "images":
    case "clusters":
      return [route.kind];
    case "cluster":
      return ["clusters", route.cluster];
    case "application": {
      const tab = route.tab === "drift" ? [] : [route.tab];
      return ["clusters", route.cluster, "applications", route.application, ...tab];
    }
    case "resource": {
      const { group, kind, namespace, name } = resourceSegments(route.resource);
      return ["clusters", route.cluster, "resources", group, kind, namespace, name];
    }
  }
}

/** The view at a path, or `undefined` if there is none. */
export function parseRoute(pathname: string): Route | undefined {
  const segments = decodeSegments(pathname);
  if (!segments) return undefined;
  const [section, cluster, ...rest] = segments;
  if (section === undefined) return { kind: "fleet" };
  if (cluster !== undefined) return section === "clusters" ? parseClusterRoute(cluster, rest) : undefined;
  if (section === "drift") return { kind: "groups" };
  return section === "history" || section === "images" || section === "clusters" ? { kind: section } : undefined;
}

function parseClusterRoute(cluster: string, [collection, ...rest]: readonly string[]): Route | undefined {
  if (collection === undefined) return { kind: "cluster", cluster };
  if (collection === "applications" && rest.length <= 2) {
    const [application, tabName = "drift"] = rest;
    const tab = APPLICATION_TABS.find((known) => known === tabName);
    return application && tab ? { kind: "application", cluster, application, tab } : undefined;
  }
  const [group, kind, namespace, name] = rest;
  if (collection !== "resources" || rest.length !== 4 || !group || !kind || !namespace || !name) return undefined;
  const resource = { group: group === "core" ? "" : group, kind, namespace: namespace === "-" ? "" : namespace, name };
  return { kind: "resource", cluster, resource };
}

function decodeSegments(pathname: string): string[] | undefined {
  try {
    return pathname.split("/").filter(Boolean).map(decodeURIComponent);
  } catch {
    return undefined;
  }
}
