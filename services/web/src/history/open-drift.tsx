import type { ReactNode } from "react";
import { useApi } from "../api/queries.ts";
import type { ClusterFilter } from "../clusters/sight.ts";
import { NoneFound } from "../clusters/sight-notice.tsx";
import { Link } from "../routing/link.tsx";
import { hrefOf } from "../routing/routes.ts";
import { Section } from "../ui/page.tsx";
import { STANDING_FILTERS, worstFirst } from "../ui/standing.ts";
import { LoadedCard } from "../ui/states.tsx";
import { EpisodeList } from "./episode-row.tsx";

const MOST_SHOWN = 8;

/** The worst and newest drift that is open, or was at a time: what changed, and who changed it, without a click. */
export function OpenDrift({ filter, at }: { readonly filter: ClusterFilter; readonly at?: string }): ReactNode {
  const open = { ...filter, limit: MOST_SHOWN, ...(at ? { overlap: true, since: at, until: at } : { open: true }) };
  const newest = useApi("/drifts", open);
  // A critical episode comes first however old it is.
  const critical = useApi(
    "/drifts",
    { ...open, ...STANDING_FILTERS.critical },
    { enabled: Boolean(newest.data?.next) },
  );
  const history = hrefOf({ kind: "history" }, { cluster: filter.cluster, label: filter.labelSelector, until: at });
  return (
    <Section title={at ? "Drift that was open" : "Open drift"} aside={<Link href={history}>See the history</Link>}>
      <LoadedCard what="the open drift" query={newest}>
        {({ items, next }) => {
          if (items.length === 0) return <NoneFound what="open drift" filter={filter} at={at} />;
          const found = new Map([...((next && critical.data?.items) || []), ...items].map((each) => [each.id, each]));
          return <EpisodeList episodes={worstFirst([...found.values()]).slice(0, MOST_SHOWN)} />;
        }}
      </LoadedCard>
    </Section>
  );
}
