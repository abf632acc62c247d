import { type Json, textAt, valueAt } from "@driftline/model";

/**
 * The ID token of an `oidc` auth-provider. It is not renewed here: many issuers take a refresh token only once, so
 * spending it without writing the next one to the kubeconfig would log kubectl out.
 */
export function idTokenOf(provider: Json | undefined): string {
  const token = textAt(provider, ["config", "id-token"]);
  if (token && expiryOf(token) > Date.now()) return token;
  throw new Error(
    "its OIDC id-token is missing or has expired; any kubectl command renews it, and an exec plugin needs no renewing",
  );
}

/** One that can't be read is left for the server to judge. */
function expiryOf(token: string): number {
  try {
    const seconds = valueAt(JSON.parse(Buffer.from(token.split(".")[1] ?? "", "base64url").toString()), ["exp"]);
    return typeof seconds === "number" ? seconds * 1000 : Number.POSITIVE_INFINITY;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}
