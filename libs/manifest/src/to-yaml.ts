import { dump } from "js-yaml";
import { WRITING_SCHEMA } from "./yaml-schema.ts";

/** Plain data as one YAML document, which Kubernetes reads back as the same value. Keys that hold `undefined` are left out. */
export function toYaml(value: unknown): string {
  return dump(value, { schema: WRITING_SCHEMA, lineWidth: -1, noRefs: true, skipInvalid: true, quotingType: '"' });
}
