import { agentPermissions } from "@driftline/bus";
import { formatJson } from "../terminal/data.ts";
import { print } from "../terminal/output.ts";

/** NATS' configuration takes JSON as it is. */
export function runNatsPermissions(cluster: string): Promise<void> {
  return print(formatJson(agentPermissions(cluster), 2));
}
