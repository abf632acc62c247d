export { decodeText } from "./decode-text.ts";
export { parseYamlDocuments } from "./documents.ts";
export { MAX_MANIFEST_BYTES } from "./limits.ts";
export { ManifestError } from "./manifest-error.ts";
export { parseManifests } from "./objects.ts";
export { toYaml } from "./to-yaml.ts";
