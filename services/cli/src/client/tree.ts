import type { Tree, TreeNode } from "@driftline/api";
import { describeResource, isDrift } from "@driftline/model";
import type { TreeFlags } from "../flags.ts";
import { describeKinds } from "../report/application-lines.ts";
import { SYNC_MARKS, statusSpan, worstFirst } from "../report/view.ts";
import { bold, dim, type Line, type Span } from "../terminal/line.ts";
import { aligned } from "../terminal/table.ts";
import { ApiClient, applicationPath } from "./api-client.ts";
import { findCluster } from "./find.ts";
import { present } from "./present.ts";

const MOST_DERIVED_LEAVES = 10;

export async function runTree(application: string, { server, cluster, at, output }: TreeFlags): Promise<void> {
  const api = new ApiClient(server);
  const path = applicationPath(await findCluster(api, application, cluster), application);
  const tree = await api.get<Tree>(`${path}/tree`, { at });
  return present(tree, output, () => treeLines(tree, output === "wide"));
}

export function treeLines({ application, cluster, sync, roots }: Tree, wide: boolean): Line[] {
  return [
    [statusSpan(sync, `${SYNC_MARKS[sync]} `), bold(application), "  ", statusSpan(sync), dim(`  on ${cluster}`)],
    ...aligned(branchRows(roots, "", wide)),
  ];
}

function branchRows(nodes: readonly TreeNode[], stem: string, wide: boolean): Span[][] {
  const leaves = nodes.filter(({ status, children }) => status === "Derived" && children.length === 0);
  const folded = new Set(wide || leaves.length <= MOST_DERIVED_LEAVES ? [] : leaves);
  const shown = worstFirst(nodes, ({ status }) => status).filter((node) => !folded.has(node));
  const rows = shown.flatMap((node, at) => {
    const last = at === shown.length - 1 && folded.size === 0;
    const reason = wide || isDrift(node.status) || node.status === "Unknown" ? node.reason : "";
    return [
      [`${stem}${last ? "└─" : "├─"} ${describeResource(node)}`, statusSpan(node.status), dim(reason)],
      ...branchRows(node.children, `${stem}${last ? "   " : "│  "}`, wide),
    ];
  });
  return folded.size === 0
    ? rows
    : [...rows, [`${stem}└─ ${describeKinds(leaves)}`, statusSpan("Derived"), dim("(-o wide lists them)")]];
}
