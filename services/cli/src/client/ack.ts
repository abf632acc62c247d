import type { Acknowledgement, Episode } from "@driftline/api";
import { describeResource, type ResourceRef } from "@driftline/model";
import type { AckFlags } from "../flags.ts";
import type { Line } from "../terminal/line.ts";
import { table } from "../terminal/table.ts";
import { formatTime } from "../terminal/words.ts";
import { ApiClient } from "./api-client.ts";
import { findCluster, matchResource } from "./find.ts";
import { presentList } from "./present.ts";

export async function runAck(
  application: string | undefined,
  object: string | undefined,
  flags: AckFlags,
): Promise<void> {
  const request = { api: new ApiClient(flags.server), application, object, flags };
  const items = await (flags.list ? list : flags.withdraw ? withdraw : acknowledge)(request);
  return presentList({ items, next: null }, flags.output, "No drift is acknowledged.", acknowledgementLines);
}

interface AckRequest {
  readonly api: ApiClient;
  readonly application: string | undefined;
  readonly object: string | undefined;
  readonly flags: AckFlags;
}

async function acknowledge(request: AckRequest): Promise<readonly Acknowledgement[]> {
  const { api, flags } = request;
  const { reason, for: lasting } = flags;
  const until = lasting === undefined ? flags.until : new Date(Date.now() + lasting).toISOString();
  if (until === undefined) throw new Error("say for how long, as with --for 7d or --until 2026-03-06");
  if (reason === undefined) throw new Error("say why, with --reason");
  const made: Acknowledgement[] = [];
  for (const { id } of await findOpen<Episode>(request, "/drifts", "open drift")) {
    made.push(await api.send("POST", "/acknowledgements", { episode: id, reason, until }));
  }
  return made;
}

async function withdraw(request: AckRequest): Promise<readonly Acknowledgement[]> {
  const ended: Acknowledgement[] = [];
  for (const { id } of await findOpen<Acknowledgement>(request, "/acknowledgements", "acknowledgement in force")) {
    ended.push(await request.api.send("DELETE", `/acknowledgements/${id}`));
  }
  return ended;
}

async function list(request: AckRequest): Promise<readonly Acknowledgement[]> {
  const { api, application, flags } = request;
  const query = { cluster: flags.cluster, application, open: flags.all ? undefined : true };
  return ofObject(request, (await api.list<Acknowledgement>("/acknowledgements", query)).items);
}

async function findOpen<Item extends { readonly resource: ResourceRef }>(
  request: AckRequest,
  path: string,
  what: string,
): Promise<readonly Item[]> {
  const { api, application, object, flags } = request;
  if (application === undefined) throw new Error("name an application, or pass --list");
  const cluster = await findCluster(api, application, flags.cluster);
  const found = ofObject(request, (await api.list<Item>(path, { cluster, application, open: true })).items);
  if (found.length > 0) return found;
  throw new Error(`${object === undefined ? "" : `${object} of `}${application} on ${cluster} has no ${what}`);
}

function ofObject<Item extends { readonly resource: ResourceRef }>(
  { object, flags: { namespace } }: AckRequest,
  items: readonly Item[],
): readonly Item[] {
  return items.filter(({ resource }) =>
    object === undefined
      ? namespace === undefined || namespace === resource.namespace
      : matchResource([resource], object, namespace) !== undefined,
  );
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
