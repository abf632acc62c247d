import { createRegistry, silentLogger } from "@driftline/service";
import { eventually, newerNats, startNats } from "@driftline/testkit";
import { it, type TestContext } from "vitest";
import { Bus, type BusOptions, type NatsSettings } from "../src/index.ts";
import { STREAMS } from "../src/streams.ts";

const newer = await newerNats();
if (newer === undefined) it.skip("on NATS 2.10, which could not be fetched");

/** The machine's own server, which on Debian 12 is 2.9, and 2.10. */
export const SERVERS = [
  { name: "installed", program: undefined },
  ...(newer ? [{ name: "2.10", program: newer }] : []),
];

/** A NATS server for one test, and buses on it. All is stopped when the test ends. */
export async function startRig({ onTestFinished }: TestContext, options, start = startNats) {
  const nats = await start(options);
  onTestFinished(() => nats.stop());

  function open(settings: Partial<NatsSettings> = {}, more: Partial<BusOptions> = {}) {
    const [logger, registry] = [silentLogger(), createRegistry()];
    const bus = new Bus({ settings: { url: nats.url, ...settings }, logger, registry, role: "reconciler", ...more });
    onTestFinished(() => bus.close());
    return bus;
  }

  async function ready(settings: Partial<NatsSettings> = {}) {
    const bus = open(settings);
    await eventually(() => bus.link().manager.streams.info(STREAMS.observations));
    return bus;
  }

  return { nats, open, ready };
}

export async function storedIn(bus: Bus, stream: string) {
  return (await bus.link().manager.streams.info(stream)).state.messages;
}
