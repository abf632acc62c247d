import type { DriftGroup } from "@driftline/api";
import type { ReactNode } from "react";
import { hasStatus, type Input } from "../api/client.ts";
import { useApi, useList } from "../api/queries.ts";
import { NoneFound, SightNotice } from "../clusters/sight-notice.tsx";
import { useClusters } from "../clusters/use-clusters.ts";
import { EpisodeList } from "../history/episode-row.tsx";
import { ExportButton } from "../history/export-button.tsx";
import { NameFields, NoMatch, useNameFilters } from "../names/name-filters.tsx";
import { Link } from "../routing/link.tsx";
import { hrefWith, oneOf, useParams } from "../routing/location.ts";
import { hrefOf } from "../routing/routes.ts";
import { ChoiceFilter } from "../ui/filters.tsx";
import { LoadMore } from "../ui/more.tsx";
import { PageHeader } from "../ui/page.tsx";
import { STANDING_FILTERS, worstFirst } from "../ui/standing.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { STANDING_LOOKS } from "../ui/status.tsx";
import { GroupTitle } from "./group-title.tsx";

type GroupFilter = Pick<Input<"/drifts">, "cluster" | "labelSelector" | "kind" | "manager" | "cause" | "severity">;

const DRIFT_STANDINGS = ["critical", "changed", "pending"] as const;
const STANDING_CHOICES = Object.fromEntries(DRIFT_STANDINGS.map((value) => [value, STANDING_LOOKS[value].label]));
const GROUPINGS = { field: "By field", manager: "By field and manager" };

export function GroupsView(): ReactNode {
  const params = useParams();
  const names = useNameFilters(["cluster", "label", "kind", "manager"]);
  const { label, cluster, kind, manager } = names.values;
  const standing = oneOf(DRIFT_STANDINGS, params.get("standing"));
  const by = oneOf(["manager"], params.get("by")) ?? "field";
  const filter = { cluster, labelSelector: label, kind, manager, ...(standing && STANDING_FILTERS[standing]) };
  const groups = useList("/drifts/groups", { ...filter, by });
  const clusters = useClusters(filter);
  return (
    <div className="page">
      <PageHeader
        title="Open drift"
        actions={<ExportButton list="/drifts" filter={{ ...filter, open: true }} />}
        lead="The same change in many places is one entry. The worst come first, then the most widespread."
      />
      <div className="toolbar toolbar-fields">
        <NameFields filters={names} />
        <ChoiceFilter
          name="standing"
          label="Standing"
          current={standing}
          choices={{ "": "All", ...STANDING_CHOICES }}
        />
        <ChoiceFilter name="by" label="Grouping" current={by} choices={GROUPINGS} />
      </div>
      <SightNotice clusters={clusters} />
      <Loaded what="the open drift" query={groups}>
        {(loaded) => {
          const items = worstFirst(loaded);
          const chosen = params.get("group") || items[0]?.id;
          if (chosen === undefined) {
            const isNarrowed = kind || manager || standing || clusters?.length === 0;
            return (
              <div className="card">
                {isNarrowed ? <NoMatch filters={names} /> : <NoneFound what="open drift" filter={filter} />}
              </div>
            );
          }
          return (
            <div className={items.length > 0 ? "split" : undefined}>
              <nav className="card" aria-label="Groups" hidden={items.length === 0} data-scrolls>
                <ul className="link-list">
                  {items.map((group) => (
                    <li key={group.id}>
                      <Link href={hrefWith({ group: group.id })} aria-current={group.id === chosen}>
                        <GroupTitle group={group} />
                      </Link>
                    </li>
                  ))}
                </ul>
                <LoadMore lists={[groups]} />
              </nav>
              <section className="card">
                <Group id={chosen} listed={items.find(({ id }) => id === chosen)} filter={filter} />
              </section>
            </div>
          );
        }}
      </Loaded>
    </div>
  );
}

/** A link may name a group that is not on the pages loaded so far, or that has ended. */
function Group({ id, listed, filter }: { id: string; listed: DriftGroup | undefined; filter: GroupFilter }): ReactNode {
  const unlisted = useApi("/drifts/groups/{id}", { id }, { enabled: !listed });
  if (listed) return <Members group={listed} filter={filter} />;
  if (hasStatus(unlisted.error, 404)) {
    return (
      <Empty icon="clock" title="That drift is no longer open">
        <Link href={hrefOf({ kind: "history" }, { show: "episodes" })}>See the history</Link>
      </Empty>
    );
  }
  return (
    <Loaded what="the group" query={unlisted}>
      {(group) => <Members group={group} filter={{}} />}
    </Loaded>
  );
}

function Members({ group, filter }: { readonly group: DriftGroup; readonly filter: GroupFilter }): ReactNode {
  const episodes = useList("/drifts", { ...filter, group: group.id, open: true });
  return (
    <>
      <h2 className="card-header">
        <GroupTitle group={group} />
      </h2>
      <Loaded what="the group" query={episodes}>
        {(items) => <EpisodeList episodes={items} />}
      </Loaded>
      <LoadMore lists={[episodes]} />
    </>
  );
}
