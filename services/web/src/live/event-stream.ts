import type { DriftlineEvent } from "@driftline/api";
import { parseJson } from "@driftline/model";
import { createParser } from "eventsource-parser";
import { get, hasStatus, request } from "../api/client.ts";
import { SECOND } from "../format/time.ts";
import { canResume, retryDelay } from "./resume.ts";

export interface StreamListener {
  /** Events will follow from now, and those before may have been missed. Whatever was read earlier is stale. */
  onReset(): void;
  onOpen(): void;
  onEvent(event: DriftlineEvent): void;
  onLost(): void;
}

/** The server sends a heartbeat every 10 s. */
const SILENCE_MS = 25 * SECOND;

/**
 * Follows `/events` until the signal aborts. It uses `fetch`, since `EventSource` cannot send a token. A hidden tab
 * gives up its stream: over HTTP/1.1 a browser has six connections to a host, so six tabs would block them all.
 */
export async function followEvents(listener: StreamListener, signal: AbortSignal): Promise<void> {
  let lastId: string | undefined;
  let failures = 0;
  while (!signal.aborted) {
    while (document.hidden)
      await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
    const watchdog = startWatchdog(signal);
    try {
      const { lastEventId: newest } = await get("/fleet", {}, { signal: watchdog.signal });
      if (lastId === undefined || !canResume(lastId, newest)) {
        lastId = newest;
        listener.onReset();
      }
      const response = await request("/events", {}, { signal: watchdog.signal, headers: { "last-event-id": lastId } });
      listener.onOpen();
      const parser = createParser({
        onEvent({ data }) {
          const event = parseJson(data) as unknown as DriftlineEvent;
          lastId = event.id;
          listener.onEvent(event);
        },
      });
      await readText(response, (text) => {
        failures = 0;
        watchdog.feed();
        parser.feed(text);
      });
      throw new Error("The server ended the stream.");
    } catch (error) {
      if (signal.aborted) return;
      if (document.hidden) continue;
      if (hasStatus(error, 410)) lastId = undefined;
      listener.onLost();
    } finally {
      watchdog.stop();
    }
    await new Promise((resolve) => setTimeout(resolve, retryDelay(failures++, Math.random())));
  }
}

async function readText({ body }: Response, onText: (text: string) => void): Promise<void> {
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) onText(chunk.value);
}

/** Aborts a connection when the tab is hidden, or when it goes silent, as it does if a laptop sleeps or a VPN drops. */
function startWatchdog(outer: AbortSignal): { signal: AbortSignal; feed(): void; stop(): void } {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  function stop(): void {
    clearTimeout(timer);
    controller.abort();
  }
  function feed(): void {
    clearTimeout(timer);
    timer = setTimeout(stop, SILENCE_MS);
  }
  feed();
  document.addEventListener("visibilitychange", stop, { signal: controller.signal });
  return { signal: AbortSignal.any([outer, controller.signal]), feed, stop };
}
