import { expect, it } from "vitest";
import { parseManifests } from "./index.ts";

const read = (text: string) => parseManifests(text, "app.yaml");
const object = (metadata: string) => `{apiVersion: v1, kind: ConfigMap, metadata: ${metadata}}`;
const A = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } };

it.each([
  ["a List", `{apiVersion: v1, kind: List, items: [${object("{name: a}")}]}`],
  ["a List in a List", `{kind: List, items: [{kind: List, items: [${object("{name: a}")}, null]}]}`],
  ["a typed list, whose items have no type", "{apiVersion: v1, kind: ConfigMapList, items: [{metadata: {name: a}}]}"],
  ["empty lists", `{kind: List, items: null}\n---\n{kind: SecretList}\n---\n{}\n---\n${object("{name: a}")}`],
  ["a JSON array", JSON.stringify([A])],
  ["an empty namespace", object("{name: a, namespace: null}")],
])("reads %s", (_name, text) => {
  expect(read(text)).toEqual([A]);
});

it("keeps a custom resource whose kind ends in List", () => {
  expect(read("{apiVersion: example.com/v1, kind: AllowList, metadata: {name: a}}")).toMatchObject([
    { kind: "AllowList" },
  ]);
});

it("names a hook after its generateName", () => {
  const [hook] = read(object("{generateName: migrate-, annotations: {argocd.argoproj.io/hook: PreSync}}"));
  expect(hook?.metadata.name).toBe("migrate-");
});

it.each([
  ["text", "the document is not a Kubernetes object"],
  ["apiVersion: v1", "the document has no kind"],
  ["kind: Secret", "the document has no apiVersion"],
  [object("{}"), "the document has no metadata.name"],
  [object("{name: 123}"), "the document has a metadata.name that is not text; quote it"],
  [object("{name: a, labels: {on: yes}}"), "the document has a value in metadata.labels that is not text; quote it"],
  [object("{generateName: a-}"), "the document has only a generateName, so no live object can be matched to it"],
  [`{kind: List, items: [${object("{name: a}")}, {a: 1}]}`, "item 2 has no kind"],
])("refuses %s", (text, reason) => {
  expect(() => read(`${object("{name: a}")}\n---\n${text}`)).toThrow(`app.yaml:3: ${reason}`);
});
