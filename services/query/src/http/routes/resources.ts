import { listVersions, type Moment, readDiff, readResource } from "../../read/versions.ts";
import { badParameter } from "../../refusal.ts";
import { id, moment, name, namespace, paging, time } from "../parameters.ts";
import { type Route, route } from "../route.ts";
import * as schemas from "../schemas.ts";

const PATH = "/clusters/{cluster}/resources/{group}/{kind}/{namespace}/{name}";

const params = {
  cluster: name,
  group: name.transform((group) => (group === "core" ? "" : group)).describe("`core` for the core group."),
  kind: name,
  namespace: namespace.describe("`-` at cluster scope."),
  name,
};

function momentOf(at: number | undefined, version: number | undefined): Moment | undefined {
  if (version === undefined) return at === undefined ? undefined : { at };
  if (at !== undefined) throw badParameter("version", "it cannot be given together with `at`");
  return { version };
}

export const resourceRoutes: readonly Route[] = [
  route({
    id: "getResource",
    path: PATH,
    summary: "The snapshot of a desired, extraneous or unmanaged object",
    params,
    query: {
      at: time.optional().describe("As of this time, instead of now."),
      version: id.optional().describe("The version with this id, instead of the latest."),
    },
    response: schemas.resourceState,
    answer: (exchange, { cluster, ...resource }, { at, version }) =>
      readResource(exchange, cluster, resource, momentOf(at, version)),
  }),
  route({
    id: "listVersions",
    path: `${PATH}/versions`,
    summary: "The states that an object was seen in, newest first",
    params,
    query: paging(),
    response: schemas.page(schemas.resourceVersion),
    answer: (exchange, { cluster, ...resource }, query) => listVersions(exchange, cluster, resource, query),
  }),
  route({
    id: "getDiff",
    path: `${PATH}/diff`,
    summary: "What differs between two versions of an object",
    params,
    query: {
      from: moment
        .optional()
        .describe("A time or a version's id. By default, the last version before `to` that differs from it."),
      to: moment.optional().describe("A time or a version's id. By default, now."),
    },
    response: schemas.resourceDiff,
    answer: (exchange, { cluster, ...resource }, query) => readDiff(exchange, cluster, resource, query),
  }),
];
