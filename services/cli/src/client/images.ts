import type { ImageUse } from "@driftline/api";
import { describeResource } from "@driftline/model";
import type { ImagesFlags } from "../flags.ts";
import { dim } from "../terminal/line.ts";
import { table } from "../terminal/table.ts";
import { ApiClient } from "./api-client.ts";
import { download, presentList } from "./present.ts";

export async function runImages(search: string | undefined, flags: ImagesFlags): Promise<void> {
  const { server, cluster, selector, at, output } = flags;
  const [api, query] = [new ApiClient(server), { q: search, cluster, labelSelector: selector, at }];
  if (output === "csv") return download(api, "/images", { ...query, format: output });
  const page = await api.list<ImageUse>("/images", query);
  return presentList(page, output, "No such image found.", (uses) =>
    table(uses, (use) => ({
      IMAGE: use.image,
      CLUSTER: use.cluster,
      APPLICATION: use.application ?? dim("(none)"),
      RESOURCE: describeResource(use.resource),
    })),
  );
}
