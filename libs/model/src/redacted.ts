import type { Json } from "./json.ts";

const REDACTED = /^redacted:([0-9a-f]{8}):[0-9a-f]{32}$/;

/** What stands for a secret value. Equal values have equal digests under one key. */
export function formatRedacted(keyId: string, digest: string): string {
  return `redacted:${keyId}:${digest}`;
}

/** A hidden variable keeps the names that it refers to, as `$(NAME)`, since the order of variables matters across them. */
export function withReferences(redacted: string, names: readonly string[]): string {
  return [redacted, ...names.map((name) => `$(${name})`)].join(" ");
}

/** The redacted value less any references, or `undefined` if the value is not redacted. */
export function redactedPart(value: Json | undefined): string | undefined {
  if (typeof value !== "string" || !value.startsWith("redacted:")) return undefined;
  const [redacted] = value.split(" $(", 1);
  return redactionKeyId(redacted) === undefined ? undefined : redacted;
}

/** The id of the key that redacted the value, or `undefined` if the value is not redacted. */
export function redactionKeyId(value: Json | undefined): string | undefined {
  return typeof value === "string" ? REDACTED.exec(value)?.[1] : undefined;
}
