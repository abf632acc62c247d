import type { ClusterSummary } from "@driftline/api";
import { SYNC_STATUSES } from "@driftline/model";
import { type ReactNode, useMemo } from "react";
import { formatCount, searchFor } from "../format/words.ts";
import type { FleetApplication } from "../live/application-index.ts";
import { Link } from "../routing/link.tsx";
import { hrefWith, oneOf, useParams } from "../routing/location.ts";
import { ChoiceFilter, SearchFilter } from "../ui/filters.tsx";
import { STANDINGS } from "../ui/standing.ts";
import { Empty } from "../ui/states.tsx";
import { Badge, STANDING_LOOKS } from "../ui/status.tsx";
import { useWidth } from "../ui/use-width.ts";
import { isSparse, listRows, matrixRows } from "./fleet-layout.ts";
import { FleetList } from "./fleet-list.tsx";
import { FleetMatrix } from "./fleet-matrix.tsx";
import { countStandings, type StandingCounts, standingOf } from "./fleet-summary.ts";

interface ApplicationsProps {
  readonly applications: readonly FleetApplication[];
  readonly clusters: readonly ClusterSummary[];
  readonly at: string | undefined;
  /** The controls that narrow the whole view. */
  readonly children: ReactNode;
}

const VIEWS = { grid: "Grid", list: "List" };
const NARROWEST_GRID = 560;
const SCROLLBAR = 16;
const ROWS_THAT_NEVER_SCROLL = 12;

export function FleetApplications({ applications, clusters, at, children }: ApplicationsProps): ReactNode {
  const params = useParams();
  const [frame, width] = useWidth();
  const sparse = useMemo(() => isSparse(applications), [applications]);
  const view = oneOf(["grid", "list"], params.get("view")) ?? (sparse || width < NARROWEST_GRID ? "list" : "grid");

  const { counts, list, matrix } = useMemo(() => {
    const matches = searchFor(params.get("q") ?? "");
    const sync = oneOf(SYNC_STATUSES, params.get("sync"));
    const standing = oneOf(STANDINGS, params.get("standing"));
    const found = applications.filter(({ name, cluster }) => matches(name, cluster));
    const isWanted = (each: FleetApplication): boolean =>
      (!sync || each.sync === sync) && (!standing || standingOf(each) === standing);
    return {
      counts: countStandings(found),
      list: view === "list" ? listRows(found.filter(isWanted)) : [],
      matrix: view === "grid" ? matrixRows(found, isWanted) : [],
    };
  }, [applications, params, view]);

  const rowCount = list.length + matrix.length;
  const room = rowCount > ROWS_THAT_NEVER_SCROLL ? width - SCROLLBAR : width;
  const unfiltered = hrefWith({ q: null, sync: null, standing: null, cluster: null, label: null });
  return (
    <>
      <StandingTiles counts={counts} />
      <div className="toolbar">
        <SearchFilter name="q" label="Search applications" />
        {children}
        {unfiltered !== hrefWith({}) && <Link href={unfiltered}>Clear the filters</Link>}
        <span className="spacer" />
        <ChoiceFilter name="view" label="Layout" current={view} choices={VIEWS} />
      </div>
      <div className="card" ref={frame}>
        {rowCount === 0 && <Empty icon="search" title="No application matches" />}
        {width > 0 && matrix.length > 0 && <FleetMatrix rows={matrix} clusters={clusters} width={room} at={at} />}
        {width > 0 && list.length > 0 && <FleetList rows={list} clusters={clusters} width={room} at={at} />}
      </div>
    </>
  );
}

/** A count for each standing. Choosing one shows only its applications, and choosing it again shows all. */
function StandingTiles({ counts }: { readonly counts: StandingCounts }): ReactNode {
  const chosen = useParams().get("standing");
  return (
    <nav className="tiles" aria-label="Applications by standing">
      {STANDINGS.map((standing) => (
        <Link
          key={standing}
          className={counts[standing] > 0 ? `tile tile-${standing}` : "tile tile-empty"}
          href={hrefWith({ standing: standing !== chosen && standing, sync: null })}
          aria-current={standing === chosen}
        >
          <span className="count">{formatCount(counts[standing])}</span> <Badge look={STANDING_LOOKS[standing]} />
        </Link>
      ))}
    </nav>
  );
}
