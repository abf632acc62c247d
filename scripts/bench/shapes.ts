import type { KubeObject } from "@driftline/model";
import { eventually } from "@driftline/testkit";
import { Feed } from "./feed.ts";
import { millisecondsOf } from "./figures.ts";
import { appliedFields, childOf, configMap, deployed, deployment, type Seen } from "./objects.ts";
import type { Rig } from "./rig.ts";

const SIZES = [1_000, 10_000];
const NAME = "large";

const many = <Made>(size: number, make: (name: string) => Made): Made[] =>
  Array.from({ length: size }, (_, at) => make(`item-${at}`));
const owner = configMap(NAME, "owner");

/** One application that is large in one way. Its first desired object is the one that is edited. */
const SHAPES: Record<string, (size: number) => { desired: KubeObject[]; derived?: Seen[] }> = {
  "items in a list": (size) => ({ desired: [deployment(NAME, "web", false, size)] }),
  "objects in an application": (size) => ({ desired: many(size, (name) => configMap(NAME, name)) }),
  "children of an owner": (size) => ({
    desired: [owner],
    derived: many(size, (name) => childOf(owner, "v1", "Pod", name)),
  }),
};

/** Ten times the size should take about ten times as long to judge, and no more than that for one edit. */
export async function timeShapes(rig: Rig): Promise<void> {
  for (const [label, shape] of Object.entries(SHAPES)) {
    for (const size of SIZES) {
      const { desired, derived = [] } = shape(size);
      const cluster = `${label.replaceAll(" ", "-")}-${size}`;
      const live = (object: KubeObject, edit?: number): Seen => deployed(object, appliedFields(object), edit);
      const objects = [...desired.map((object) => live(object)), ...derived];
      const feed = new Feed(rig.bus, cluster, {
        applications: () => [{ name: NAME, desired }],
        objects: () => objects,
      });
      const becomes = (sync: string): Promise<unknown> =>
        eventually(
          async () =>
            (await rig.get<{ items: unknown[] }>(`/applications?cluster=${cluster}&sync=${sync}`)).items.length > 0,
          {
            timeoutMs: 300_000,
            intervalMs: 5,
          },
        );
      const first = await millisecondsOf(() => feed.start().then(() => becomes("Synced")));
      const edit = await millisecondsOf(() => feed.see(live(desired[0] ?? owner, 1)).then(() => becomes("OutOfSync")));
      console.log(
        `  ${String(size).padStart(6)} ${label.padEnd(26)} first verdict ${first.toFixed(0).padStart(5)} ms, an edit ${edit.toFixed(0).padStart(4)} ms`,
      );
      await feed.close();
    }
  }
}
