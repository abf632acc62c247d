import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { apiTypes, GENERATED_FILE } from "./api-types.ts";

test("the page's types are those of the OpenAPI document", async () => {
  const remedy = "Run `npm run generate -w services/web`.";
  expect(await readFile(GENERATED_FILE, "utf8"), remedy).toBe(await apiTypes());
});
