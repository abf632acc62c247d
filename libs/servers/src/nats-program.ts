import { join } from "node:path";
import { messageOf } from "@driftline/model";
import { fromApt } from "./apt.ts";
import { installCommand } from "./install-advice.ts";
import { type InstallOptions, install, isInstalled } from "./installer.ts";
import { cacheFolder, findExecutable, HOMEBREW_PREFIXES, pathFolders } from "./search-path.ts";
import { SetupError } from "./setup-error.ts";

const cached = (): string => join(cacheFolder(), "nats-server");

export function findNats(): string | undefined {
  return findExecutable("nats-server", [
    ...pathFolders(),
    "/usr/sbin",
    ...HOMEBREW_PREFIXES.map((prefix) => join(prefix, "bin")),
    ...(isInstalled(cached()) ? [join(cached(), "usr/sbin"), join(cached(), "usr/bin")] : []),
  ]);
}

/** Finds `nats-server`, or fetches it. */
export async function ensureNats(options: InstallOptions = {}): Promise<string> {
  let cause = "";
  if (findNats() === undefined) {
    await install(cached(), [fromApt({ names: ["nats-server"] })], options).catch((error: unknown) => {
      options.signal?.throwIfAborted();
      cause = messageOf(error);
    });
  }
  const found = findNats();
  if (found !== undefined) return found;
  throw new SetupError(
    `nats-server is not installed. ${cause}\nInstall it, or set NATS_URL to a server of your own:\n  ${installCommand("nats")}`,
  );
}
