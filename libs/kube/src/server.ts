import { textAt } from "@driftline/model";
import type { KubeClient } from "./client.ts";
import { hasStatus } from "./errors.ts";

const TIMEOUT_MS = 8_000;

/** The cheapest proof that the server answers and takes our credentials. It gives `null` if it will not tell. */
export async function fetchVersion(client: KubeClient, signal?: AbortSignal): Promise<string | null> {
  try {
    return textAt(await client.getJson("/version", { signal, timeoutMs: TIMEOUT_MS }), ["gitVersion"]) ?? null;
  } catch (error) {
    if (hasStatus(error, 403, 404)) return null;
    throw error;
  }
}

/** A server that is starting, or has lost its storage, refuses and omits things that it otherwise serves. */
export async function isReady(client: KubeClient, signal?: AbortSignal): Promise<boolean> {
  try {
    await client.getText("/readyz", { signal, accept: "*/*", timeoutMs: TIMEOUT_MS });
    return true;
  } catch (error) {
    return hasStatus(error, 403, 404);
  }
}
