import type { ResourceRef } from "@driftline/model";
import type { ReactNode } from "react";
import { Link } from "../routing/link.tsx";
import { hrefOf, type Params } from "../routing/routes.ts";

export function ResourceName({ resource: { kind, namespace, name } }: { readonly resource: ResourceRef }): ReactNode {
  return (
    <span className="resource-name">
      <span className="muted">{kind}</span> {namespace && <span className="muted">{namespace}/</span>}
      <bdi>{name}</bdi>
    </span>
  );
}

interface ResourceLinkProps {
  readonly cluster: string;
  readonly resource: ResourceRef;
  readonly params?: Params;
}

export function ResourceLink({ cluster, resource, params }: ResourceLinkProps): ReactNode {
  return (
    <Link className="plain-link" href={hrefOf({ kind: "resource", cluster, resource }, params)}>
      <ResourceName resource={resource} />
    </Link>
  );
}
