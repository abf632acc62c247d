import type { Fleet } from "@driftline/model";
import { ApiClient } from "../client/api-client.ts";
import { counted, messageOf } from "../terminal/words.ts";
import { type Check, failed, ok } from "./check.ts";

/** Only what has been named is tried. */
export async function checkConnections(server: string | undefined): Promise<Check[]> {
  return Promise.all(server === undefined ? [] : [checkServer(server)]);
}

async function checkServer(server: string): Promise<Check> {
  try {
    const api = new ApiClient(server);
    const { clusters } = await api.get<Fleet>("/fleet");
    return ok("server", `${api.server} shows ${counted(clusters.length, "cluster")}`);
  } catch (error) {
    const [cause = "", fix = "Check --server and DRIFTLINE_TOKEN."] = messageOf(error).split("\n");
    return failed("server", cause, fix);
  }
}
