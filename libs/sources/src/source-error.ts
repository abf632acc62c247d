/** Why a source cannot be read. Its text is fit for a report: it holds no credential and no secret value. */
export class SourceError extends Error {
  override readonly name = "SourceError";
}
