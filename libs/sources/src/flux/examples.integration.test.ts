import { afterAll, expect, it } from "vitest";
import { Bench, fluxObject, sorted } from "../testing/bench.fixture.ts";
import { Repository } from "../testing/files.fixture.ts";
import { CLUSTER_OBJECTS, FILES, SPECS } from "./examples.fixture.ts";
import byFlux from "./examples.generated.json" with { type: "json" };

const bench = await new Bench({ mode: "once" }).apply(
  fluxObject("GitRepository", "fleet", { url: new Repository(FILES).url, ref: { branch: "main" } }),
  ...Object.entries(SPECS).map(([name, spec]) => fluxObject("Kustomization", name, spec)),
  ...CLUSTER_OBJECTS,
);

afterAll(() => bench.sources.stop());

it.each(Object.keys(SPECS))("builds %s as Flux 2.8 does", (name) => {
  expect(sorted(bench.objects(`flux-system_${name}`))).toEqual(byFlux[name as keyof typeof byFlux]);
});
