import type { ResourceVersion } from "@driftline/api";
import { describeResource } from "@driftline/model";
import type { ReactNode } from "react";
import { hasStatus } from "../api/client.ts";
import { useApi, useList } from "../api/queries.ts";
import { Link } from "../routing/link.tsx";
import { setParams, useParams } from "../routing/location.ts";
import { applicationHref, hrefOf, type Route, resourceSegments } from "../routing/routes.ts";
import { LoadMore } from "../ui/more.tsx";
import { PageHeader } from "../ui/page.tsx";
import { EmptyCard, Loaded } from "../ui/states.tsx";
import { Moment } from "../ui/time.tsx";
import { usePastTime } from "../ui/time-filter.tsx";
import { Writer } from "../ui/writer.tsx";
import { Comparison } from "./comparison.tsx";

export function ResourceView({ route }: { readonly route: Extract<Route, { kind: "resource" }> }): ReactNode {
  const { cluster, resource } = route;
  const params = useParams();
  const at = usePastTime();
  const address = { cluster, ...resourceSegments(resource) };
  const versions = useList("/clusters/{cluster}/resources/{group}/{kind}/{namespace}/{name}/versions", address);
  const diff = useApi("/clusters/{cluster}/resources/{group}/{kind}/{namespace}/{name}/diff", {
    ...address,
    from: params.get("from") || undefined,
    to: params.get("to") || at,
  });
  const pair = { from: params.get("from") || diff.data?.from?.id, to: params.get("to") || diff.data?.to.id };
  return (
    <div className="page">
      <PageHeader
        title={describeResource(resource)}
        trail={
          <>
            <Link href="/">Fleet</Link>
            <Link href={hrefOf({ kind: "cluster", cluster })}>{cluster}</Link>
            {versions.data?.[0]?.applications.map((application) => (
              <Link key={application} href={applicationHref(cluster, application)}>
                {application}
              </Link>
            ))}
          </>
        }
      />
      {hasStatus(versions.error, 404) ? (
        <NeverSeen />
      ) : (
        <Loaded what="the resource" query={versions}>
          {(items) => (
            <div className="split">
              <section className="card" aria-label="Versions">
                <div className="version version-titles" aria-hidden="true">
                  <span>From</span>
                  <span>To</span>
                  <span>Version</span>
                </div>
                <ol>
                  {items.map((version) => (
                    <Version key={version.id} version={version} pair={pair} />
                  ))}
                </ol>
                <LoadMore lists={[versions]} />
              </section>
              <section className="card" aria-label="Comparison">
                <Loaded what="the versions" query={diff}>
                  {(data) => <Comparison key={`${pair.from} ${pair.to}`} diff={data} />}
                </Loaded>
              </section>
            </div>
          )}
        </Loaded>
      )}
    </div>
  );
}

function NeverSeen(): ReactNode {
  return (
    <EmptyCard icon="clock" title="It has not been seen in the cluster">
      <p>Its versions appear here once it is deployed. Until then, its application shows what the source declares.</p>
    </EmptyCard>
  );
}

const CHANGES = { observed: "First seen", created: "Created", updated: "Updated", deleted: "Deleted" } as const;

function Version({ version, pair }: { version: ResourceVersion; pair: { from?: string; to?: string } }): ReactNode {
  const { id, at, change, manager, user, gap } = version;
  return (
    <li className={id === pair.from || id === pair.to ? "version version-chosen" : "version"}>
      {(["from", "to"] as const).map((end) => (
        <label key={end}>
          <input
            type="radio"
            name={end}
            aria-label={`Compare ${end} the version of ${at}`}
            checked={pair[end] === id}
            onChange={() => setParams({ ...pair, at: null, [end]: id })}
          />
        </label>
      ))}
      <div>
        <p>
          {CHANGES[change]} <Writer manager={manager} user={user} />{" "}
          {gap && <span className="chip chip-unknown">in a gap</span>}
        </p>
        <p className="muted">
          <Moment time={at} />
        </p>
      </div>
    </li>
  );
}
