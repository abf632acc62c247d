import type { Counterpart } from "@driftline/api";
import { describeResource } from "@driftline/model";
import type { CompareFlags } from "../flags.ts";
import { type ValueLabels, valueLines } from "../report/value-lines.ts";
import { bold, dim, type Line } from "../terminal/line.ts";
import { ApiClient, applicationPath } from "./api-client.ts";
import { findCluster } from "./find.ts";
import { download, present } from "./present.ts";

export async function runCompare(application: string, other: string | undefined, flags: CompareFlags): Promise<void> {
  if (other === undefined && flags.with === undefined)
    throw new Error("name another application, or its cluster with --with");
  const api = new ApiClient(flags.server);
  const cluster = await findCluster(api, application, flags.cluster);
  const right = { application: other ?? application, cluster: flags.with ?? cluster };
  const path = `${applicationPath(cluster, application)}/compare`;
  if (flags.output === "csv") return download(api, path, { ...right, format: "csv" });
  const { items } = await api.list<Counterpart>(path, right);
  const sides: ValueLabels = right.cluster === cluster ? [application, right.application] : [cluster, right.cluster];
  return present({ items }, flags.output, () => counterpartLines(items, sides));
}

function counterpartLines(counterparts: readonly Counterpart[], sides: ValueLabels): Line[] {
  const differing = counterparts.filter(({ presence, fields }) => presence !== "both" || fields.length > 0);
  const lines = differing.flatMap(({ resource, presence, fields }): Line[] => [
    [bold(describeResource(resource)), presence === "both" ? "" : `  only in ${sides[presence === "left" ? 0 : 1]}`],
    ...fields.flatMap(({ path, from, to }) => [
      [`  ${path}`],
      ...valueLines(from, to, sides).map((line) => ["    ", ...line]),
    ]),
  ]);
  return [...lines, [dim(`${differing.length} of ${counterparts.length} objects differ.`)]];
}
