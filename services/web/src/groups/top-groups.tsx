import type { ReactNode } from "react";
import { useApi } from "../api/queries.ts";
import type { ClusterFilter } from "../clusters/sight.ts";
import { NoneFound } from "../clusters/sight-notice.tsx";
import { Link } from "../routing/link.tsx";
import { hrefOf } from "../routing/routes.ts";
import { Section } from "../ui/page.tsx";
import { worstFirst } from "../ui/standing.ts";
import { LoadedCard } from "../ui/states.tsx";
import { GroupTitle } from "./group-title.tsx";

export function TopGroups({ filter }: { readonly filter: ClusterFilter }): ReactNode {
  const { cluster, labelSelector: label } = filter;
  const groups = useApi("/drifts/groups", { ...filter, by: "field", limit: 6 });
  return (
    <Section
      title="Most widespread drift"
      aside={<Link href={hrefOf({ kind: "groups" }, { cluster, label })}>See all</Link>}
    >
      <LoadedCard what="the open drift" query={groups}>
        {({ items }) =>
          items.length === 0 ? (
            <NoneFound what="open drift" filter={filter} />
          ) : (
            <ul className="link-list">
              {worstFirst(items).map((group) => (
                <li key={group.id}>
                  <Link href={hrefOf({ kind: "groups" }, { cluster, label, group: group.id })}>
                    <GroupTitle group={group} />
                  </Link>
                </li>
              ))}
            </ul>
          )
        }
      </LoadedCard>
    </Section>
  );
}
