import type { Tree } from "@driftline/api";
import { describeResource, type Report, resourceKey } from "@driftline/model";
import { type ReactNode, useMemo, useState } from "react";
import { useApi } from "../api/queries.ts";
import { counted } from "../format/words.ts";
import { useParams } from "../routing/location.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { SearchFilter, ToggleFilter } from "../ui/filters.tsx";
import { Icon } from "../ui/icon.tsx";
import { useCapped } from "../ui/more.tsx";
import { ResourceLink, ResourceName } from "../ui/resource-name.tsx";
import type { DriftWeight } from "../ui/standing.ts";
import { Empty, LoadedCard } from "../ui/states.tsx";
import { Badge, lookOf } from "../ui/status.tsx";
import { usePastTime } from "../ui/time-filter.tsx";
import { type Branch, branchesOf, describeFolded } from "./tree-model.ts";

export function ResourcesTab({ report }: { readonly report: Report }): ReactNode {
  const at = usePastTime();
  const { cluster, name: application, counts } = report;
  const hidden = useParams().get("hidden") === "true";
  const tree = useApi("/clusters/{cluster}/applications/{application}/tree", { cluster, application, at, hidden });
  return (
    <>
      <div className="toolbar">
        <SearchFilter name="q" label="Search resources" />
        <ToggleFilter name="derived" label={`Unfold derived (${counts.Derived})`} />
        <ToggleFilter name="ignored" label={`Show ignored (${counts.Ignored})`} />
        <ToggleFilter name="hidden" label="Show those hidden by rules" />
      </div>
      <LoadedCard what="the resources" query={tree}>
        {(data) => <OwnershipTree tree={data} report={report} />}
      </LoadedCard>
    </>
  );
}

interface TreeOptions {
  readonly cluster: string;
  readonly at: string | undefined;
  readonly unfoldAll: boolean;
  /** The tree has no causes or severities, so they come from the report. */
  readonly weights: ReadonlyMap<string, DriftWeight>;
}

function OwnershipTree({ tree, report }: { readonly tree: Tree; readonly report: Report }): ReactNode {
  const at = usePastTime();
  const params = useParams();
  const search = params.get("q") ?? "";
  const ignored = params.get("ignored") === "true" || params.get("hidden") === "true";
  const branches = useMemo(() => branchesOf(tree.roots, { search, ignored }), [tree, search, ignored]);
  const weights = new Map(report.resources.map((resource) => [resourceKey(resource), resource]));
  const options = { cluster: tree.cluster, at, weights, unfoldAll: params.get("derived") === "true" };
  const isLoose = ({ node, notable }: Branch): boolean => node.status === "Derived" && !notable && !search;
  const loose = branches.filter(isLoose);
  if (branches.length === 0) return <Empty title={search ? "No resource matches" : "No resources to show"} />;
  return (
    // A new key forgets what was folded by hand when the filters change.
    <div className="tree" key={`${options.unfoldAll} ${search}`}>
      <Branches branches={branches.filter((branch) => !isLoose(branch))} options={options} />
      {loose.length > 0 && (
        <Disclosure
          startsOpen={options.unfoldAll}
          summary={`${counted(loose.length, "derived object")} with no owner here`}
        >
          <Branches branches={loose} options={options} />
        </Disclosure>
      )}
    </div>
  );
}

function Branches({ branches, options }: { branches: readonly Branch[]; options: TreeOptions }): ReactNode {
  const [shown, more] = useCapped(branches, 200);
  return (
    <>
      <ul>
        {shown.map((branch) => (
          <BranchItem key={resourceKey(branch.node)} branch={branch} options={options} />
        ))}
      </ul>
      {more}
    </>
  );
}

function BranchItem({ branch, options }: { readonly branch: Branch; readonly options: TreeOptions }): ReactNode {
  const { node, children, notable } = branch;
  const [chosen, choose] = useState<boolean>();
  const open = chosen ?? (notable || options.unfoldAll);
  return (
    <li>
      <div className="tree-row">
        <div className="tree-name">
          {children.length > 0 && (
            <button
              type="button"
              className="tree-toggle"
              aria-expanded={open}
              aria-label={`What ${describeResource(node)} owns`}
              onClick={() => choose(!open)}
            >
              <Icon name="chevron" className="chevron" />
            </button>
          )}
          {node.status === "Derived" ? (
            <ResourceName resource={node} />
          ) : (
            <ResourceLink cluster={options.cluster} resource={node} params={{ at: options.at }} />
          )}
          {!open && children.length > 0 && <span className="chip">{describeFolded(children)}</span>}
        </div>
        <Badge look={lookOf({ ...options.weights.get(resourceKey(node)), status: node.status })} />
        <span className="muted tree-reason">{node.status !== "Synced" && node.reason}</span>
      </div>
      {open && children.length > 0 && <Branches branches={children} options={options} />}
    </li>
  );
}
