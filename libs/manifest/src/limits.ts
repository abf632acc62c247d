const MIB = 1024 * 1024;

/** The size of one file. A dump of a large cluster fits. */
export const MAX_MANIFEST_BYTES = 256 * MIB;

/** Maps and lists within each other. The deepest CRDs in common use stay under 50. */
export const MAX_DEPTH = 200;

/** What YAML aliases may add to one file. */
export const MAX_ALIAS_BYTES = 16 * MIB;

export const LIMIT_REASONS = {
  size: `the file is over the limit of ${MAX_MANIFEST_BYTES / MIB} MiB`,
  depth: `it is nested more than ${MAX_DEPTH} levels deep, or an alias contains itself`,
  aliases: `its YAML aliases expand to more than the limit of ${MAX_ALIAS_BYTES / MIB} MiB`,
} as const;
