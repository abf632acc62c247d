import type { Json } from "./json.ts";

const REDACTED = /^redacted:([0-9a-f]{8}):[0-9a-f]{32}$/;

/** What stands for a secret value. Equal values have equal digests under one key. */
export function formatRedacted(keyId: string, digest: string): string {
  return `redacted:${keyId}:${digest}`;
}

/** The id of the key that redacted the value, or `undefined` if the value is not redacted. */
export function redactionKeyId(value: Json | undefined): string | undefined {
  return typeof value === "string" ? REDACTED.exec(value)?.[1] : undefined;
}
