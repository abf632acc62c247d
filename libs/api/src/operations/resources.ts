import { operation } from "../operation.ts";
import { at, id, moment, name, namespace, paging } from "../parameters.ts";
import * as shapes from "../shapes/index.ts";

const PATH = "/clusters/{cluster}/resources/{group}/{kind}/{namespace}/{name}";

const params = {
  cluster: name,
  group: name.transform((group) => (group === "core" ? "" : group)).describe("`core` for the core group."),
  kind: name,
  namespace: namespace.describe("`-` at cluster scope."),
  name,
};

export const getResource = operation({
  path: PATH,
  summary: "The snapshot of a desired, extraneous or unmanaged object",
  params,
  query: {
    at,
    version: id.optional().describe("The version with this id, instead of the latest."),
  },
  response: shapes.ResourceState,
});

export const listVersions = operation({
  path: `${PATH}/versions`,
  summary: "The states that an object was seen in, newest first",
  params,
  query: paging(),
  response: shapes.ResourceVersionPage,
});

export const getDiff = operation({
  path: `${PATH}/diff`,
  summary: "What differs between two versions of an object",
  params,
  query: {
    from: moment
      .optional()
      .describe("A time or a version's id. By default, the last version before `to` that differs from it."),
    to: moment.optional().describe("A time or a version's id. By default, now."),
  },
  response: shapes.ResourceDiff,
});
