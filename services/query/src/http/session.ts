import { operations, type Session } from "@driftline/api";
import { Refusal } from "@driftline/service";
import type { FastifyInstance } from "fastify";
import type { Caller, Gate } from "../access/gate.ts";
import type { Viewer } from "../access/viewer.ts";
import { API_ROOT } from "./route.ts";
import type { ServerParts } from "./server-parts.ts";
import { SIGN_IN_PATH } from "./sign-in.ts";

/** It needs no token, and the database only to look a cookie up. */
export async function sessionRoute(app: FastifyInstance, parts: ServerParts): Promise<void> {
  const { gate, configProblem, demo = false, version } = parts;
  app.get(API_ROOT + operations.getSession.path, async (request): Promise<Session> => {
    const viewer = await viewerIfAny(gate, request);
    const identity = gate.requiresToken && viewer ? identityOf(viewer) : null;
    const mayAcknowledge = viewer?.scopes.some((scope) => scope.acknowledge) ?? false;
    const externalUrl = gate.signInIssuer?.signIn.externalUrl;
    return {
      authentication: gate.requiresToken ? "required" : "none",
      identity,
      signInUrl: externalUrl === undefined ? null : new URL(SIGN_IN_PATH, externalUrl).href,
      mayAcknowledge,
      // The cause can name any application.
      configProblem: (viewer?.seesAll && configProblem()) || null,
      demo,
      version,
    };
  });
}

/** A bad token is refused. A browser sends its cookie unasked, so one that no longer holds is as good as none. */
async function viewerIfAny(gate: Gate, caller: Caller): Promise<Viewer | undefined> {
  if (!gate.requiresToken || caller.headers.authorization) return gate.admit(caller);
  if (!gate.signInIssuer || !caller.headers.cookie) return undefined;
  return gate.admit(caller).catch((error: unknown) => {
    if (error instanceof Refusal && (error.status === 401 || error.status === 403)) return undefined;
    throw error;
  });
}

function identityOf({ identity, scopes }: Viewer): Session["identity"] {
  if (identity === null) return null;
  return {
    name: identity.name,
    scopes: scopes.map(({ clusters, applications }) => ({
      clusters: clusters?.length ? clusters : ["*"],
      applications: applications?.length ? applications : ["*"],
    })),
    expiresAt: identity.expiresAt === null ? null : new Date(identity.expiresAt).toISOString(),
  };
}
