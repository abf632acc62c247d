import { accessSync, constants } from "node:fs";
import type { NatsSettings } from "@driftline/bus";
import type { CollectorOptions } from "@driftline/collector";
import { messageOf } from "@driftline/model";
import type { HooksFlags } from "../flags.ts";
import { secretSetting, setting } from "../settings.ts";
import { checkAuthority, checkKeyPair } from "./tls-files.ts";

const SHORTEST_KEY = 16;
const DATABASE_EXAMPLE = "postgres://user:password@host:5432/database";
const SIZE_UNITS: Readonly<Record<string, number>> = { "": 1, Ki: 2 ** 10, Mi: 2 ** 20, Gi: 2 ** 30, Ti: 2 ** 40 };

export function notSet(name: string, example: string): never {
  throw new Error(`${name} is not set; ${example}`);
}

/** `undefined` if NATS_URL is not set. */
export function natsFromEnvironment(): NatsSettings | undefined {
  const url = secretSetting("NATS_URL");
  if (url === undefined) return undefined;
  const [caFile, certFile, keyFile] = ["NATS_CA", "NATS_CERT", "NATS_KEY"].map(fileSetting);
  if ((certFile === undefined) !== (keyFile === undefined))
    throw new Error("set both NATS_CERT and NATS_KEY, or neither");
  if (caFile !== undefined) checkAuthority(caFile, "NATS_CA");
  if (certFile !== undefined && keyFile !== undefined) checkKeyPair(certFile, keyFile, "NATS_CERT and NATS_KEY");
  return {
    url,
    credentialsFile: fileSetting("NATS_CREDS"),
    tls: (caFile ?? certFile) ? { caFile, certFile, keyFile } : undefined,
    replicas: replicas(),
    maxBytes: maxBytes(),
    holder: setting("DRIFTLINE_INSTANCE"),
  };
}

export function requireNats(): NatsSettings {
  const example = "it looks like nats://host:4222 (`driftline up` starts a NATS of its own)";
  return natsFromEnvironment() ?? notSet("NATS_URL", example);
}

/** `undefined` if it is not set. No message quotes it, as it may hold a password. */
export function databaseUrlFromEnvironment(): string | undefined {
  const url = secretSetting("DATABASE_URL");
  if (url === undefined || /^postgres(ql)?:\/\//.test(url)) return url;
  throw new Error(`DATABASE_URL must look like ${DATABASE_EXAMPLE}`);
}

export function requireDatabaseUrl(): string {
  return databaseUrlFromEnvironment() ?? notSet("DATABASE_URL", `it looks like ${DATABASE_EXAMPLE}`);
}

export function secretKeyFromEnvironment(): string | undefined {
  const key = secretSetting("DRIFTLINE_SECRET_KEY");
  if (key === undefined || key.length >= SHORTEST_KEY) return key;
  throw new Error(
    `DRIFTLINE_SECRET_KEY must have at least ${SHORTEST_KEY} characters; \`openssl rand -hex 32\` makes a good one`,
  );
}

/** What opens the collector's audit and Git hooks. */
export function hookSettings(
  flags: HooksFlags & { readonly host: string },
): Pick<CollectorOptions, "auditToken" | "pushSecret" | "hooksTls"> {
  const { host, hooksPort: port, hooksCert, hooksKey } = flags;
  const secrets = {
    auditToken: secretSetting("DRIFTLINE_AUDIT_TOKEN"),
    pushSecret: secretSetting("DRIFTLINE_PUSH_SECRET"),
  };
  if (port === undefined && hooksCert === undefined && hooksKey === undefined) return secrets;
  if (port === undefined || hooksCert === undefined || hooksKey === undefined) {
    throw new Error("--hooks-port, --hooks-cert and --hooks-key go together");
  }
  const [certFile, keyFile] = [readable(hooksCert, "--hooks-cert"), readable(hooksKey, "--hooks-key")];
  checkKeyPair(certFile, keyFile, "--hooks-cert and --hooks-key");
  return { ...secrets, hooksTls: { host, port, certFile, keyFile } };
}

function readable(file: string, name: string): string {
  try {
    accessSync(file, constants.R_OK);
    return file;
  } catch (error) {
    throw new Error(`${name}: ${messageOf(error)}`);
  }
}

function fileSetting(name: string): string | undefined {
  const file = setting(name);
  return file === undefined ? undefined : readable(file, name);
}

function replicas(): number | undefined {
  const text = setting("DRIFTLINE_NATS_REPLICAS");
  if (text === undefined) return undefined;
  if (!/^[1-5]$/.test(text)) throw new Error("DRIFTLINE_NATS_REPLICAS must be a whole number from 1 to 5");
  return Number(text);
}

function maxBytes(): number | undefined {
  const text = setting("DRIFTLINE_NATS_MAX_BYTES");
  if (text === undefined) return undefined;
  const [, amount, unit = ""] = /^([1-9]\d*)([KMGT]i)?$/.exec(text) ?? [];
  if (amount === undefined)
    throw new Error("DRIFTLINE_NATS_MAX_BYTES must be a number of bytes, or one such as 512Mi or 2Gi");
  return Number(amount) * (SIZE_UNITS[unit] ?? 1);
}
