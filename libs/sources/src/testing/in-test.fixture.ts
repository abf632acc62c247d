import { onTestFinished } from "vitest";
import { Bench } from "./bench.fixture.ts";
import { serve } from "./servers.fixture.ts";

/** A bench that stops when the test ends. */
export function startBench(...options: ConstructorParameters<typeof Bench>): Bench {
  const bench = new Bench(...options);
  onTestFinished(() => bench.sources.stop());
  return bench;
}

/** A server that closes when the test ends. */
export const serveInTest: typeof serve = async (...options) => {
  const server = await serve(...options);
  onTestFinished(server.close);
  return server;
};
