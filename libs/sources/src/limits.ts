const MIB = 1024 * 1024;

/** The manifests of one application: the output of a render, the files of a folder, or a release record inflated. */
export const MAX_RENDER_BYTES = 64 * MIB;

export function mebibytes(bytes: number): string {
  return `${bytes / MIB} MiB`;
}
