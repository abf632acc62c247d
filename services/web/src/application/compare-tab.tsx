import type { Counterpart } from "@driftline/api";
import { type FieldChange, resourceKey } from "@driftline/model";
import type { ReactNode } from "react";
import { useApi, useList } from "../api/queries.ts";
import { seesEverything } from "../clusters/sight.ts";
import { SightNotice } from "../clusters/sight-notice.tsx";
import { useClusters } from "../clusters/use-clusters.ts";
import { useParams } from "../routing/location.ts";
import type { ApplicationAddress } from "../routing/routes.ts";
import { FieldPath } from "../ui/field-path.tsx";
import { TextFilter } from "../ui/filters.tsx";
import { LoadMore } from "../ui/more.tsx";
import { ResourceName } from "../ui/resource-name.tsx";
import { EmptyCard, Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { InlineValue } from "../yaml/value-change.tsx";

/** This application's live objects beside another's: by default, its namesake's on the first other cluster. */
export function CompareTab(here: ApplicationAddress): ReactNode {
  const params = useParams();
  const application = params.get("application") || here.application;
  const search = useApi("/applications", { q: application, limit: 1000 });
  const found = search.data?.items ?? [];
  const candidates = found
    .filter(({ name, cluster }) => name === application && !(name === here.application && cluster === here.cluster))
    .map(({ cluster }) => cluster);
  const cluster = params.get("cluster") || candidates[0];
  return (
    <>
      <div className="toolbar toolbar-fields">
        <TextFilter name="cluster" label="With the cluster" placeholder={candidates[0]} suggestions={candidates} />
        <TextFilter
          name="application"
          label="And its application"
          placeholder={here.application}
          suggestions={[...new Set(found.map(({ name }) => name))]}
        />
      </div>
      <Loaded what="the applications" query={search}>
        {() =>
          cluster === undefined ? (
            <EmptyCard icon="search" title={`No other application is named ${application}`}>
              <p>Name the one to compare with.</p>
            </EmptyCard>
          ) : (
            <Comparison here={here} there={{ cluster, application }} />
          )
        }
      </Loaded>
    </>
  );
}

const NONE_SO_FAR = { icon: "search", title: "No difference seen so far" } as const;

function Comparison({ here, there }: { here: ApplicationAddress; there: ApplicationAddress }): ReactNode {
  const resources = useList("/clusters/{cluster}/applications/{application}/compare", { ...here, query: { ...there } });
  const clusters = useClusters({})?.filter(({ name }) => name === here.cluster || name === there.cluster);
  const titleOf = ({ cluster, application }: ApplicationAddress): string =>
    here.application === there.application ? cluster : `${application} on ${cluster}`;
  const titles = [titleOf(here), titleOf(there)] as const;
  const isWhole = clusters && seesEverything(clusters) && !resources.hasNextPage;
  return (
    <Loaded what="the other application" query={resources}>
      {(items) => {
        const differing = items.filter(({ presence, fields }) => presence !== "both" || fields.length > 0);
        return (
          <>
            <SightNotice clusters={clusters} />
            {differing.length === 0 && (
              <EmptyCard {...(isWhole ? { icon: "check", title: `It runs the same as ${titles[1]}` } : NONE_SO_FAR)}>
                <p>Namespaces, marks and allocated values are left out.</p>
              </EmptyCard>
            )}
            {differing.map((item) => (
              <ResourceCard key={resourceKey(item.resource)} item={item} titles={titles} />
            ))}
            <LoadMore lists={[resources]} />
          </>
        );
      }}
    </Loaded>
  );
}

function ResourceCard({ item, titles }: { item: Counterpart; titles: readonly [string, string] }): ReactNode {
  const { resource, presence, fields } = item;
  const columns: Column<FieldChange>[] = [
    { title: "Field", cell: ({ path }) => <FieldPath path={path} short /> },
    { title: titles[0], labelled: true, cell: ({ from, to }) => <InlineValue value={from} other={to} /> },
    { title: titles[1], labelled: true, cell: ({ from, to }) => <InlineValue value={to} other={from} /> },
  ];
  return (
    <article className="card">
      <header className="card-header">
        <h2>
          <ResourceName resource={resource} />
        </h2>
        {presence !== "both" && <span className="chip">Only in {titles[presence === "left" ? 0 : 1]}</span>}
      </header>
      {fields.length > 0 && (
        <Table rows={fields} keyOf={({ path }) => path} columns={columns} cap={[20, 100]} className="comparison" />
      )}
    </article>
  );
}
