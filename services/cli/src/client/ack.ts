import type { Acknowledgement, Episode } from "@driftline/api";
import { describeResource } from "@driftline/model";
import type { AckFlags } from "../flags.ts";
import type { Line } from "../terminal/line.ts";
import { table } from "../terminal/table.ts";
import { formatTime } from "../terminal/words.ts";
import { ApiClient } from "./api-client.ts";
import { findCluster, matchResource } from "./find.ts";
import { presentList } from "./present.ts";

export async function runAck(application: string | undefined, object: string | undefined, flags: AckFlags) {
  const api = new ApiClient(flags.server);
  const isMeant = ({ resource }: Acknowledgement | Episode): boolean =>
    object === undefined
      ? flags.namespace === undefined || flags.namespace === resource.namespace
      : matchResource([resource], object, flags.namespace) !== undefined;

  async function findOpen(path: string, what: string): Promise<readonly { readonly id: string }[]> {
    if (application === undefined) throw new Error("name an application, or pass --list");
    const cluster = await findCluster(api, application, flags.cluster);
    const { items } = await api.list<Acknowledgement | Episode>(path, { cluster, application, open: true });
    if (items.some(isMeant)) return items.filter(isMeant);
    throw new Error(`${object === undefined ? "" : `${object} of `}${application} on ${cluster} has no ${what}`);
  }

  let items: Acknowledgement[] = [];
  if (flags.list) {
    const query = { cluster: flags.cluster, application, open: flags.all ? undefined : true };
    items = (await api.list<Acknowledgement>("/acknowledgements", query)).items.filter(isMeant);
  } else if (flags.withdraw) {
    for (const { id } of await findOpen("/acknowledgements", "acknowledgement in force"))
      items.push(await api.send("DELETE", `/acknowledgements/${id}`));
  } else {
    const terms = termsOf(flags);
    for (const { id } of await findOpen("/drifts", "open drift"))
      items.push(await api.send("POST", "/acknowledgements", { episode: id, ...terms }));
  }
  return presentList({ items, next: null }, flags.output, "No drift is acknowledged.", acknowledgementLines);
}

function termsOf({ reason, for: lasting, until: given }: AckFlags): Pick<Acknowledgement, "reason" | "until"> {
  const until = lasting === undefined ? given : new Date(Date.now() + lasting).toISOString();
  if (until === undefined) throw new Error("say for how long, as with --for 7d or --until 2026-03-06");
  if (reason === undefined) throw new Error("say why, with --reason");
  return { reason, until };
}

function acknowledgementLines(items: readonly Acknowledgement[]): Line[] {
  return table(items, ({ cluster, application, resource, by, until, endedAt, ending, reason }) => ({
    CLUSTER: cluster,
    APPLICATION: application,
    OBJECT: describeResource(resource),
    BY: by,
    UNTIL: formatTime(endedAt ?? until),
    STATE: ending ?? "in force",
    REASON: reason,
  }));
}
