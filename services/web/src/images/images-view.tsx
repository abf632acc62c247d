import type { ImageUse } from "@driftline/api";
import { resourceKey } from "@driftline/model";
import type { ReactNode } from "react";
import { useList } from "../api/queries.ts";
import { SightNotice } from "../clusters/sight-notice.tsx";
import { useClusters } from "../clusters/use-clusters.ts";
import { ExportButton } from "../history/export-button.tsx";
import { InApplication } from "../history/row-parts.tsx";
import { NameFields, useNameFilters } from "../names/name-filters.tsx";
import { useParams } from "../routing/location.ts";
import { SearchFilter } from "../ui/filters.tsx";
import { LoadMore } from "../ui/more.tsx";
import { PageHeader } from "../ui/page.tsx";
import { ResourceLink } from "../ui/resource-name.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { PastNotice, TimeFilter, usePastTime } from "../ui/time-filter.tsx";

export function ImagesView(): ReactNode {
  const names = useNameFilters(["cluster"]);
  const at = usePastTime();
  const filter = { q: useParams().get("q")?.trim(), cluster: names.values.cluster, at };
  const uses = useList("/images", filter);
  const clusters = useClusters(filter, at);
  const columns: Column<ImageUse>[] = [
    { title: "Image", cell: ({ image }) => <bdi className="value">{image}</bdi> },
    {
      title: "Resource",
      cell: (use) => <ResourceLink cluster={use.cluster} resource={use.resource} params={{ at }} />,
    },
    { title: "Where", cell: (use) => <InApplication cluster={use.cluster} application={use.application} at={at} /> },
  ];
  return (
    <div className="page">
      <PageHeader
        title="Images"
        actions={<ExportButton list="/images" filter={filter} />}
        lead="Where an image runs, by the live objects of each application."
      />
      <div className="toolbar toolbar-fields">
        <SearchFilter name="q" label="Search images" />
        <NameFields filters={names} />
        <TimeFilter name="at" label="As it was at" />
      </div>
      <PastNotice />
      <SightNotice clusters={clusters} at={at} />
      <div className="card">
        <Loaded what="the images" query={uses} empty={<Empty icon="search" title="No such image was seen" />}>
          {(rows) => <Table rows={rows} keyOf={keyOf} columns={columns} />}
        </Loaded>
        <LoadMore lists={[uses]} />
      </div>
    </div>
  );
}

function keyOf({ image, cluster, application, resource }: ImageUse): string {
  return [image, cluster, application, resourceKey(resource)].join();
}
