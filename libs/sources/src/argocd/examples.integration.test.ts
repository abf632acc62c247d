import { afterAll, expect, it } from "vitest";
import { argoApplication, Bench, sorted } from "../testing/bench.fixture.ts";
import { startExamples } from "./examples.fixture.ts";
import byArgo from "./examples.generated.json" with { type: "json" };

const { specs, hydrated, secrets, close } = await startExamples();
const applications = Object.entries({ ...specs, hydrated }).map(([name, spec]) => argoApplication(name, spec));
const bench = await new Bench({ mode: "once" }).apply(...secrets, ...applications);

afterAll(() => bench.sources.stop().then(close));

it.each(Object.keys(specs))("renders %s as Argo CD 3.4 does", (name) => {
  expect(sorted(bench.objects(name))).toEqual(byArgo[name as keyof typeof byArgo]);
});

it("reads the branch that a hydrator writes to", () => {
  expect(bench.names("hydrated")).toEqual(["v1.1.0"]);
});

it("names the commit of a tag, the version of a chart, and each of several sources", () => {
  expect(bench.rendered("revision-annotated-tag").revision).toBe(bench.rendered("revision-full-ref").revision);
  expect(bench.rendered("helm-repository-range").revision).toBe("1.1.0");
  expect(bench.rendered("sources-values").revision).toMatch(/^2\.0\.0,[0-9a-f]{40}$/);
});
