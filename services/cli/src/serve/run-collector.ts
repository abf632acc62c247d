import { startCollector } from "@driftline/collector";
import { loadConfig } from "@driftline/config";
import { createLogger, createRegistry, runUntilSignal } from "@driftline/service";
import type { CollectorFlags } from "../flags.ts";
import { configFileOf, kubeconfigOf } from "../settings.ts";
import { VERSION } from "../version.ts";
import { hookSettings, notSet, requireNats, secretKeyFromEnvironment } from "./environment.ts";
import { listening } from "./listening.ts";
import { reloadConfig } from "./reload-config.ts";

export async function runCollector(flags: CollectorFlags): Promise<void> {
  const { host, port, name, context, cacheDir } = flags;
  const nats = requireNats();
  const advice = "make one for the whole fleet with `openssl rand -hex 32`, and give it to each collector";
  const secretKey = secretKeyFromEnvironment() ?? notSet("DRIFTLINE_SECRET_KEY", advice);
  const hooks = hookSettings(flags);
  const file = configFileOf(flags);
  const config = await loadConfig(file);
  const [logger, registry] = [createLogger("collector", flags.logLevel), createRegistry()];

  const kubeconfig = kubeconfigOf(flags);
  const starting = startCollector({
    config,
    kubeconfig,
    context,
    name,
    secretKey,
    nats,
    logger,
    registry,
    cacheDir,
    address: { host, port },
    ...hooks,
  });
  const collector = await listening({ host, port: flags.hooksPort }, listening(flags, starting), "--hooks-port");
  const stopReloading = reloadConfig(file, config, logger, (next) => collector.reconfigure(next));
  logger.info({ version: VERSION, host, port: collector.port, config: file }, "started");

  const stop = async (): Promise<void> => {
    stopReloading();
    await collector.stop();
  };
  await runUntilSignal({ stop }, logger);
}
