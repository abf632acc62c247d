import type { ReactNode } from "react";
import type { Input } from "../api/client.ts";
import { useApi } from "../api/queries.ts";
import { listed } from "../format/words.ts";
import { Notice } from "../ui/states.tsx";
import { describeWatched } from "./watched-share.ts";

/** Says how much of a period was not watched. That includes the time before a cluster's first sight, which is no gap. */
export function CoverageNotice(period: Input<"/coverage">): ReactNode {
  const coverage = useApi("/coverage", { ...period, limit: 1000 }, { enabled: period.since !== undefined });
  const partial = coverage.data?.items.filter(({ unwatched }) => unwatched.length > 0) ?? [];
  if (partial.length === 0) return null;
  const shares = partial.map((each) => `${describeWatched(each)} on ${each.cluster}`);
  return (
    <Notice tone="unknown" icon="blind">
      <strong>Not all of this period was watched:</strong> {listed(shares, "more cluster")}.
    </Notice>
  );
}
