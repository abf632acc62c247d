export { ConfigError, type ConfigProblem } from "./config-error.ts";
export { jsonSchema } from "./json-schema.ts";
export { defaultConfig, loadConfig } from "./load-config.ts";
export { watchConfig } from "./watch-config.ts";
