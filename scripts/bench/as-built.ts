/** For `node --import`. The generator shares the cores with what it measures, so it is rewritten as the build is. */
import { type LoadHook, register } from "node:module";
import { isMainThread } from "node:worker_threads";
import { rewriteForV8 } from "../rewrite-for-v8.ts";

export const load: LoadHook = async (url, context, next) => {
  const loaded = await next(url, context);
  return url.endsWith(".ts") ? { ...loaded, source: rewriteForV8(String(loaded.source)) } : loaded;
};

if (isMainThread) register(import.meta.url);
