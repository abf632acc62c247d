import type { ReactNode } from "react";
import { useApi } from "../api/queries.ts";
import { Link } from "../routing/link.tsx";
import { hrefOf } from "../routing/routes.ts";
import { Section } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { EpisodeEntry } from "./timeline-entry.tsx";

/** The newest episodes that are still open: what changed, and who changed it, without a click. */
export function LatestDrift({ cluster }: { readonly cluster?: string }): ReactNode {
  const episodes = useApi("/drifts", { cluster, open: true, limit: 8 });
  return (
    <Section
      title="Newest open drift"
      aside={<Link href={hrefOf({ kind: "history" }, { cluster })}>See the history</Link>}
    >
      <div className="card">
        <Loaded what="the newest drift" query={episodes}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty title="No open drift" />
            ) : (
              <ol>
                {items.map((episode) => (
                  <li key={episode.id} className="entry entry-untimed">
                    <EpisodeEntry item={episode} placed />
                  </li>
                ))}
              </ol>
            )
          }
        </Loaded>
      </div>
    </Section>
  );
}
