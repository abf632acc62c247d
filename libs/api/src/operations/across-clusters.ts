import * as z from "zod";
import { operation } from "../operation.ts";
import { at, format, name, ofClusters, paging } from "../parameters.ts";
import * as shapes from "../shapes/index.ts";

export const compareApplications = operation({
  path: "/clusters/{cluster}/applications/{application}/compare",
  summary: "An application's live objects against another's, less what differs by nature",
  params: { cluster: name, application: name },
  query: {
    cluster: name.optional().describe("The other application's cluster. By default, the same."),
    application: name.optional().describe("The other application. By default, the one of the same name."),
    format,
    ...paging(),
  },
  response: shapes.CounterpartPage,
});

export const listImages = operation({
  path: "/images",
  summary: "Where images run, by image and cluster",
  query: {
    q: z.string().optional().describe("A part of the image's name, tag or digest, in any case."),
    ...ofClusters,
    at,
    format,
    ...paging(5000),
  },
  response: shapes.ImageUsePage,
});
