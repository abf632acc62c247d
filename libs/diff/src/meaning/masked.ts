import { type Json, redactionKeyId } from "@driftline/model";

/** The hash in a masked value. That of a variable is followed by its `$(NAME)` references, which tell only of order. */
export function hashIn(value: Json | undefined): string | undefined {
  if (typeof value !== "string" || !value.startsWith("redacted:")) return undefined;
  const [hash] = value.split(" $(", 1);
  return redactionKeyId(hash) === undefined ? undefined : hash;
}
