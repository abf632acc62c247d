import type { ApplicationFact, KubeObject, StringMap } from "@driftline/model";

/** What scripts/record-demo.ts heard from real API servers. */
export interface Recording {
  readonly formatVersion: 1;
  readonly clusters: readonly ClusterRecording[];
}

export interface ClusterRecording {
  readonly name: string;
  readonly version: string | null;
  readonly labels: StringMap;
  /** The first deploys everything. Those with `minutesAgo` are history; the rest go round for ever, and undo themselves. */
  readonly scenes: readonly Scene[];
}

export interface Scene {
  readonly about: string;
  readonly minutesAgo?: number | undefined;
  /** Every time in its objects that is new lies between this and the next scene's. */
  readonly recordedAt: string;
  readonly applications: readonly ApplicationFact[];
  readonly seen: readonly KubeObject[];
  /** Identity alone. */
  readonly gone: readonly KubeObject[];
}

export async function loadRecording(): Promise<Recording> {
  const generated = await import("./recording.generated.json", { with: { type: "json" } });
  // The compiler widens the literals of a JSON module, so it cannot check this; replaying it in a test does.
  return generated.default as unknown as Recording;
}
