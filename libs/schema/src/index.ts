export { type DefinedKind, fromCrd } from "./from-crd.ts";
export { fromOpenApi } from "./from-open-api.ts";
export { loadBuiltIn } from "./load-built-in.ts";
