import { expect, test } from "vitest";
import { filterEntries, headline, isSparse, listRows, matrixRows } from "./fleet-layout.ts";

const entry = (cluster, name, sync, syncSince = "1") => ({ cluster, name, sync, syncSince });
const ENTRIES = [
  entry("eu", "api", "Synced"),
  entry("eu", "shop", "Synced"),
  entry("us", "shop", "OutOfSync"),
  entry("us", "web", "OutOfSync", "2"),
  entry("us", "db", "Unknown"),
];
const CLUSTERS = [
  { name: "eu", labels: { env: "prod" } },
  { name: "us", labels: {} },
];
const names = (entries) => entries.map(({ cluster, name }) => `${cluster}/${name}`);

test.each([
  [{ OutOfSync: 1, Unknown: 2, Synced: 9997 }, "1 of 10,000 applications is out of sync"],
  [{ OutOfSync: 0, Unknown: 2, Synced: 1 }, "2 of 3 applications are unknown"],
  [{ OutOfSync: 0, Unknown: 0, Synced: 2 }, "All 2 applications are in sync"],
  [{ OutOfSync: 0, Unknown: 0, Synced: 0 }, "No applications yet"],
])("the headline of %o", (counts, text) => expect(headline(counts)).toBe(text));

test("the grid's rows are worst first, and lead to their worst cell", () => {
  expect(names(matrixRows(ENTRIES).map(({ worst }) => worst))).toEqual(["us/shop", "us/web", "us/db", "eu/api"]);
});

test("the list begins with the newest drift", () => {
  expect(names(listRows(ENTRIES))).toEqual(["us/web", "us/shop", "us/db", "eu/api", "eu/shop"]);
});

test.each([
  [{ search: "SHOP us" }, ["us/shop"]],
  [{ label: "env=prod" }, ["eu/api", "eu/shop"]],
  [{ cluster: "us", search: "b" }, ["us/web", "us/db"]],
  [{ cluster: "gone" }, []],
])("the filter %o", (filter, found) => {
  expect(names(filterEntries(ENTRIES, CLUSTERS, { search: "", ...filter }))).toEqual(found);
});

test("a fleet is sparse when many clusters share no application", () => {
  const fleet = (nameOf) => Array.from({ length: 20 }, (_, at) => entry(`c${at}`, nameOf(at), "Synced"));
  expect([isSparse(fleet((at) => `own-${at}`)), isSparse(fleet(() => "shared"))]).toEqual([true, false]);
});
