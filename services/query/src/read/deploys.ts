import type { Deploy, Page } from "@driftline/api";
import { type DeployStatement, presentDeploy } from "@driftline/history";
import { loadAuthors } from "./authors.ts";
import { inApplications } from "./filters.ts";
import { newestPage } from "./newest.ts";
import type { Query, Reader } from "./reader.ts";

export async function listDeploys(reader: Reader, query: Query<"listDeploys">): Promise<Page<Deploy>> {
  const wanted = await inApplications(reader, query);
  const { items, next } = await newestPage<DeployStatement>(reader.db, "deploys", [wanted], query);
  const versions = items.flatMap((deploy) => deploy.versions);
  const authors = await loadAuthors(reader.db, versions);
  return { items: items.map((deploy) => presentDeploy(deploy, authors)), next };
}
