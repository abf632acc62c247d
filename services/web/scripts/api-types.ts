import { type OpenApiDocument, type OpenApiOperation, openApiDocument } from "@driftline/query/openapi";
import { compile, type JSONSchema } from "json-schema-to-typescript";

export const GENERATED_FILE: URL = new URL("../src/api/api.generated.ts", import.meta.url);

const BANNER = `// Generated from the OpenAPI document by \`npm run generate -w services/web\`. Do not edit.
import type { Json } from "@driftline/model";`;

/** TypeScript for the API: a type for each schema, and `Operations`, which gives each path's input and output. */
export function apiTypes(document: OpenApiDocument = openApiDocument()): Promise<string> {
  const operations = Object.entries(document.paths).map(([path, { get }]) => [
    path.replace("/api/v1", ""),
    objectOf({ parameters: parametersOf(get), response: Object.values(get.responses[200].content)[0]?.schema }),
  ]);
  const root = { ...objectOf(Object.fromEntries(operations)), components: document.components };
  return compile(JSON.parse(JSON.stringify(root, adapt)), "Operations", {
    bannerComment: BANNER,
    additionalProperties: false,
    style: { printWidth: 120 },
  });
}

function objectOf(properties: Record<string, unknown>, required: string[] = Object.keys(properties)): JSONSchema {
  return { type: "object", required, properties: properties as JSONSchema["properties"] };
}

function parametersOf({ parameters }: OpenApiOperation): JSONSchema {
  return objectOf(
    Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    parameters.filter(({ required }) => required).map(({ name }) => name),
  );
}

/** A schema that allows anything stands for cluster content, and a flag is a boolean until it is put in a URL. */
function adapt(key: string, value: unknown): unknown {
  const text = JSON.stringify(value);
  if (text === "{}" && key !== "properties") return { tsType: "Json" };
  const isFlag = typeof value === "object" && value !== null && "enum" in value && String(value.enum) === "true,false";
  return isFlag ? { type: "boolean" } : value;
}
