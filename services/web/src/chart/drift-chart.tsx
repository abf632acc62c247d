import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { get } from "../api/client.ts";
import { type ClusterFilter, seesEverything } from "../clusters/sight.ts";
import { useClusters } from "../clusters/use-clusters.ts";
import { useRecentCoverage } from "../coverage/coverage.tsx";
import { DAY, HOUR, periodUpTo } from "../format/time.ts";
import { useParams } from "../routing/location.ts";
import { ChoiceFilter } from "../ui/filters.tsx";
import { Section } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { StepChart } from "./step-chart.tsx";

const ONE_DAY = { value: "24h", ms: DAY, buckets: 48 };
const RANGES = [
  { value: "1h", ms: HOUR, buckets: 60 },
  ONE_DAY,
  { value: "7d", ms: 7 * DAY, buckets: 56 },
  { value: "30d", ms: 30 * DAY, buckets: 60 },
];
const CHOICES = Object.fromEntries(RANGES.map(({ value }) => [value, value]));

/** The time up to now, or up to `at`. */
export function DriftChart({ filter, at }: { readonly filter: ClusterFilter; readonly at?: string }): ReactNode {
  const clusters = useClusters(filter, at) ?? [];
  const asked = useParams().get("range");
  const { value: range, ms, buckets } = RANGES.find(({ value }) => value === asked) ?? ONE_DAY;
  const timeline = useQuery({
    queryKey: ["/drifts/timeline", { ...filter, range, at }],
    queryFn: ({ signal }) => get("/drifts/timeline", { ...filter, buckets, ...periodUpTo(at, ms) }, { signal }),
  });
  const current = new Set(clusters.filter(({ state }) => state !== "Retired").map(({ name }) => name));
  const coverage = useRecentCoverage(ms, filter.cluster, at).data?.filter(({ cluster }) => current.has(cluster)) ?? [];
  return (
    <Section
      title="Drift over time"
      aside={<ChoiceFilter name="range" label="Period" current={range} choices={CHOICES} />}
    >
      <div className="card chart-card">
        <Loaded what="the chart" query={timeline}>
          {(data) => (
            <StepChart
              timeline={data}
              range={range}
              end={at ? "then" : "now"}
              filter={filter}
              partial={!seesEverything(clusters)}
              coverage={coverage}
            />
          )}
        </Loaded>
      </div>
    </Section>
  );
}
