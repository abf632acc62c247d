import type { Bus } from "./bus.ts";
import { STREAMS } from "./streams.ts";
import { partitionOf, subjects, tokenOf } from "./subjects.ts";

/** The tokens in the cluster's place among a stream's subjects that match. */
export async function partitionsIn(bus: Bus, stream: string, filter: string): Promise<Set<string>> {
  const { state } = await bus.link().manager.streams.info(stream, { subjects_filter: filter });
  return new Set(Object.keys(state.subjects ?? {}).map(partitionOf));
}

/** Those of the clusters on which the producer has a log. It rejects while NATS is away, and for an agent's identity. */
export async function clustersWithLog(bus: Bus, producer: string, clusters: readonly string[]): Promise<string[]> {
  const tokens = await partitionsIn(bus, STREAMS.observations, subjects.observations("*", tokenOf(producer)));
  return clusters.filter((cluster) => tokens.has(tokenOf(cluster)));
}
