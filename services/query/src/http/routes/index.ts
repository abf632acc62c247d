import * as z from "zod";
import type { Operation, Route } from "../route.ts";
import * as schemas from "../schemas.ts";
import { eventRoutes } from "./events.ts";
import { fleetRoutes } from "./fleet.ts";
import { historyRoutes } from "./history.ts";
import { resourceRoutes } from "./resources.ts";

export const ROUTES: readonly Route[] = [...fleetRoutes, ...resourceRoutes, ...historyRoutes, ...eventRoutes];

/** It stands apart, as it needs neither a token nor the database. */
export const SESSION: Operation = {
  id: "getSession",
  path: "/session",
  summary: "Whether a token is needed, and whose was sent",
  params: z.strictObject({}),
  query: z.strictObject({}),
  response: schemas.session,
  mediaTypes: ["application/json"],
};
