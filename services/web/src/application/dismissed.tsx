import { type Dismissal, type ResourceVerdict, resourceKey } from "@driftline/model";
import type { ReactNode } from "react";
import { counted } from "../format/words.ts";
import { useParams } from "../routing/location.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { FieldPath } from "../ui/field-path.tsx";
import { ToggleFilter } from "../ui/filters.tsx";
import { useCapped } from "../ui/more.tsx";
import { Section } from "../ui/page.tsx";
import { ResourceName } from "../ui/resource-name.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { InlineValue } from "../yaml/value-change.tsx";

/** In the order in which they are listed: what someone decided comes before what Kubernetes always does. */
const GROUNDS: { readonly [ground in Dismissal["ground"]]: string } = {
  rule: "Accepted by a rule",
  autoscaler: "Set by an autoscaler",
  admission: "Set in admission",
  controller: "Set by a controller",
  delegated: "Not the source's to decide",
  deploying: "Being deployed",
  volatile: "Differs at each render",
  unattributed: "No known writer",
  marker: "Operational marker",
  mark: "Deploy tool's mark",
  equivalent: "Same value, other spelling",
  default: "Default",
};
const ORDER = Object.keys(GROUNDS);

export function Dismissed({ resources }: { readonly resources: readonly ResourceVerdict[] }): ReactNode {
  const explain = useParams().get("explain") === "true";
  const affected = resources
    .filter(({ dismissed }) => dismissed?.length)
    .sort((left, right) => rankOf(left) - rankOf(right));
  const [shown, more] = useCapped(affected, 50);
  const total = affected.reduce((sum, { dismissed = [] }) => sum + dismissed.length, 0);
  if (total === 0) return null;
  return (
    <Section
      title={`${counted(total, "difference")} dismissed`}
      aside={<ToggleFilter name="explain" label="Show why" />}
    >
      {explain ? (
        <div className="card">
          {shown.map((resource, at) => (
            <Disclosure key={resourceKey(resource)} startsOpen={at === 0} summary={<Summary resource={resource} />}>
              <Dismissals dismissed={resource.dismissed ?? []} />
            </Disclosure>
          ))}
          {more}
        </div>
      ) : (
        <p className="muted">{summarize(affected.flatMap(({ dismissed = [] }) => dismissed))}</p>
      )}
    </Section>
  );
}

function rankOf({ dismissed = [] }: ResourceVerdict): number {
  return dismissed.reduce((first, { ground }) => Math.min(first, ORDER.indexOf(ground)), ORDER.length);
}

function summarize(dismissed: readonly Dismissal[]): string {
  return Object.entries(GROUNDS)
    .map(([ground, label]) => ({ label, count: dismissed.filter((each) => each.ground === ground).length }))
    .filter(({ count }) => count > 0)
    .map(({ label, count }) => `${label}: ${count}`)
    .join(" · ");
}

function Summary({ resource }: { readonly resource: ResourceVerdict }): ReactNode {
  return (
    <>
      <ResourceName resource={resource} />
      <span className="muted card-aside">{summarize(resource.dismissed ?? [])}</span>
    </>
  );
}

const COLUMNS: Column<Dismissal>[] = [
  { title: "Field", cell: ({ path }) => <FieldPath path={path} /> },
  { title: "Desired", labelled: true, cell: ({ desired }) => <InlineValue value={desired} /> },
  { title: "Live", labelled: true, cell: ({ live }) => <InlineValue value={live} /> },
  { title: "Why it is not drift", cell: ({ reason }) => reason },
];

function Dismissals({ dismissed }: { readonly dismissed: readonly Dismissal[] }): ReactNode {
  const rows = dismissed.toSorted((left, right) => ORDER.indexOf(left.ground) - ORDER.indexOf(right.ground));
  const keyOf = ({ change, path }: Dismissal): string => change + path;
  return <Table rows={rows} keyOf={keyOf} columns={COLUMNS} cap={[100]} className="dismissals" />;
}
