import type { Bus } from "./bus.ts";
import { MAX_MESSAGE_BYTES } from "./streams.ts";

const FILLING_SHARE = 0.8;

/** Whether the stream is about to refuse writes, or does. False if that can't be told now. */
export async function isFilling(bus: Bus, stream: string): Promise<boolean> {
  try {
    const { config, state } = await bus.link().manager.streams.info(stream);
    const threshold = Math.min(FILLING_SHARE * config.max_bytes, config.max_bytes - 2 * MAX_MESSAGE_BYTES);
    return config.max_bytes > 0 && state.bytes > threshold;
  } catch (error) {
    bus.failed(`measuring ${stream}`, error, true);
    return false;
  }
}

/** Drops the subject's messages before that sequence, and says whether it could. */
export async function purgeBefore(bus: Bus, stream: string, filter: string, sequence: number): Promise<boolean> {
  // To some servers, a purge before 1 is a purge of everything.
  if (sequence <= 1) return true;
  try {
    await bus.link().manager.streams.purge(stream, { filter, seq: sequence });
    return true;
  } catch (error) {
    bus.failed(`purging ${stream}`, error);
    return false;
  }
}
