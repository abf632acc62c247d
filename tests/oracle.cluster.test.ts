import { controlPlaneAvailable, startControlPlane } from "@driftline/testkit";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runOracle } from "../scripts/oracle/run.ts";

describe.skipIf(!controlPlaneAvailable)("the API server as oracle", () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startControlPlane();
  });
  afterAll(() => cluster?.stop());

  test("fresh objects have no difference, and edited ones exactly the edit", { timeout: 180_000 }, async () => {
    const { kinds, objects, edits, disagreements } = await runOracle(cluster, { objects: 250, seed: 1 });
    expect(disagreements).toEqual([]);
    expect(kinds.size).toBeGreaterThan(30);
    expect(edits).toBeGreaterThan(objects / 2);
  });
});
