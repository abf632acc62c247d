import { accessSync, constants, mkdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@driftline/model";
import { cacheFolder } from "@driftline/servers";
import { warn } from "../terminal/output.ts";

let isUnusable = false;

/** Where a pass keeps what it fetches. With none it takes a temporary folder, which is left behind if it is killed. */
export function sourcesFolder(): string | undefined {
  if (isUnusable) return undefined;
  const folder = join(cacheFolder(), "sources");
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return folder;
  } catch (error) {
    isUnusable = true;
    const remedy = "A temporary folder is used; set XDG_CACHE_HOME to choose another.";
    warn(`cannot write to the cache folder ${folder} (${messageOf(error)}). ${remedy}`);
    return undefined;
  }
}
