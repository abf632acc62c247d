import type { ReactNode } from "react";
import { useApi } from "../api/queries.ts";
import { Link } from "../routing/link.tsx";
import { hrefOf } from "../routing/routes.ts";
import { Section } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { GroupTitle } from "./group-title.tsx";

export function TopGroups({ cluster }: { readonly cluster?: string }): ReactNode {
  const groups = useApi("/drifts/groups", { cluster, limit: 6 });
  return (
    <Section title="Most widespread drift" aside={<Link href={hrefOf({ kind: "groups" }, { cluster })}>See all</Link>}>
      <div className="card">
        <Loaded what="the open drift" query={groups}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty title="No open drift" />
            ) : (
              <ul className="link-list">
                {items.map((group) => (
                  <li key={group.id}>
                    <Link href={hrefOf({ kind: "groups" }, { cluster, group: group.id })}>
                      <GroupTitle group={group} />
                    </Link>
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </div>
    </Section>
  );
}
