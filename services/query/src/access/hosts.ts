import { BlockList, isIP } from "node:net";
import { matchesGlob } from "@driftline/rules";

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8, "ipv4");
LOOPBACK.addAddress("::1", "ipv6");

const HOST_AND_PORT = /^(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+?)\.?)(?::\d*)?$/;

export function isLoopback(host: string): boolean {
  const family = isIP(host);
  return family === 0 ? host === "localhost" : LOOPBACK.check(host, family === 4 ? "ipv4" : "ipv6");
}

/**
 * Whether a request may name this server so. The check stops a web page from reaching it through a name of the page's
 * own (DNS rebinding). An address can't be rebound, and is how probes and Prometheus call.
 */
export function isAllowedHost(header: string | undefined, allowed: readonly string[]): boolean {
  const [, bracketed, plain] = HOST_AND_PORT.exec(header?.toLowerCase() ?? "") ?? [];
  const host = bracketed ?? plain;
  if (host === undefined) return false;
  return host === "localhost" || isIP(host) !== 0 || allowed.some((glob) => matchesGlob(glob.toLowerCase(), host));
}
