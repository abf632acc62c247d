import type { Coverage } from "@driftline/api";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { getAll } from "../api/queries.ts";
import { periodUpTo } from "../format/time.ts";
import { placeOn } from "../history/timeline-model.ts";
import { describeWatched } from "./watched-share.ts";

/** Each cluster's coverage of the `periodMs` up to now, or up to `at`. */
export function useRecentCoverage(periodMs: number, cluster?: string, at?: string): UseQueryResult<Coverage[]> {
  return useQuery({
    queryKey: ["/coverage", { cluster, periodMs, at }],
    meta: { ignoresEvents: true },
    queryFn: ({ signal }) => getAll("/coverage", { cluster, ...periodUpTo(at, periodMs), limit: 1000 }, signal),
  });
}

/** A period as a bar, hatched where the cluster was not watched. */
export function CoverageBar({ coverage }: { readonly coverage: Coverage | undefined }): ReactNode {
  if (!coverage) return null;
  const axis = { from: Date.parse(coverage.since), to: Date.parse(coverage.until) };
  return (
    <span className="coverage">
      <span className="coverage-bar" aria-hidden="true">
        {coverage.unwatched.map(({ startedAt, endedAt, reason }) => (
          <i key={startedAt} className="lane-gap" style={placeOn(axis, startedAt, endedAt)} title={reason} />
        ))}
      </span>
      {describeWatched(coverage)}
    </span>
  );
}
