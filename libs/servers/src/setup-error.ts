/** Something on this machine that the user must mend. The message says what and how, and needs no stack. */
export class SetupError extends Error {
  override readonly name = "SetupError";
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
