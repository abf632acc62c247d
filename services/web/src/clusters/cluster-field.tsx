import type { ReactNode } from "react";
import { useApi } from "../api/queries.ts";
import { TextFilter } from "../ui/filters.tsx";

/** Suggests the fleet's clusters, but takes any name, since history outlives a cluster. */
export function ClusterField(): ReactNode {
  const fleet = useApi("/fleet", {});
  return <TextFilter name="cluster" label="Cluster" suggestions={fleet.data?.clusters.map(({ name }) => name)} />;
}
