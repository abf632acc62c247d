/**
 * - `broken`: the source is at fault, or a guard refuses it.
 * - `unreachable`: its repository does not answer, or refuses access.
 * - `unsupported`: it may be sound, but it needs something that Driftline lacks.
 */
export type FailureKind = "broken" | "unreachable" | "unsupported";

/** Why a source cannot be read. Its text is fit for a report: it holds no credential and no secret value. */
export class SourceError extends Error {
  override readonly name = "SourceError";

  constructor(
    message: string,
    readonly kind: FailureKind = "broken",
  ) {
    super(message);
  }
}
