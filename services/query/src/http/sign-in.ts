import type { SignInFailure } from "@driftline/api";
import { messageOf } from "@driftline/model";
import { Refusal } from "@driftline/service";
import type { FastifyInstance, FastifyReply } from "fastify";
import type { Attempt } from "../access/code-flow.ts";
import { Cookie } from "../access/cookies.ts";
import { grantedScopes } from "../access/grants.ts";
import type { SignInIssuer } from "../access/sessions.ts";
import type { ServerParts } from "./server-parts.ts";

/** The browser keeps this in a cookie, so that any replica can finish what another began. */
interface PendingSignIn extends Attempt {
  readonly returnTo: string;
}

export const SIGN_IN_PATH = "/auth/sign-in";
const CALLBACK_PATH = "/auth/callback";
const PENDING_MS = 10 * 60_000;
/** Once it is encoded. A cookie holds 4 KB in all. */
const LONGEST_RETURN_PATH = 3_000;

/** The routes by which a browser signs in at the OIDC issuer, and signs out. */
export async function signInRoutes(app: FastifyInstance, parts: ServerParts): Promise<void> {
  const { gate, sessions, streams, logger } = parts;
  const codeFlow = () => import("../access/code-flow.ts");

  function issuer(): SignInIssuer {
    if (gate.signInIssuer) return gate.signInIssuer;
    throw new Refusal(404, "This server has no sign-in. access.oidc.signIn sets it up.");
  }

  function fail(reply: FastifyReply, failure: SignInFailure, returnTo: string, error?: unknown): FastifyReply {
    logger.warn({ failure, cause: error === undefined ? undefined : messageOf(error) }, "a sign-in failed");
    const url = pageUrl(issuer(), returnTo);
    url.searchParams.set("sign-in-failed", failure);
    return reply.redirect(url.href, 303);
  }

  app.addHook("onRequest", async (request) => gate.admitAnonymous(request));

  app.get(SIGN_IN_PATH, async (request, reply) => {
    const target = issuer();
    const asked = pageUrl(target, request.url).searchParams.get("return") ?? "/";
    const returnTo = encodeURIComponent(asked).length > LONGEST_RETURN_PATH ? "/" : asked;
    try {
      const { url, attempt } = await (await codeFlow()).beginSignIn(target, pageUrl(target, CALLBACK_PATH));
      const pending: PendingSignIn = { ...attempt, returnTo };
      reply.header("set-cookie", pendingCookie(target, attempt.state).set(JSON.stringify(pending), PENDING_MS));
      return reply.redirect(url.href, 303);
    } catch (error) {
      return fail(reply, "error", returnTo, error);
    }
  });

  app.get(CALLBACK_PATH, async (request, reply) => {
    const target = issuer();
    const callback = pageUrl(target, request.url);
    const cookie = pendingCookie(target, callback.searchParams.get("state") ?? "");
    const held = cookie.read(request.headers);
    if (!held) return fail(reply, "expired", "/");
    reply.header("set-cookie", cookie.clear());
    const { returnTo, ...attempt }: PendingSignIn = JSON.parse(held);
    if (callback.searchParams.get("error") === "access_denied") return fail(reply, "denied", returnTo);
    try {
      const claims = await (await codeFlow()).finishSignIn(target, callback, attempt, logger);
      if (grantedScopes(target, claims).length === 0) return fail(reply, "no-grant", returnTo);
      reply.header("set-cookie", await sessions.open(target, claims));
      return reply.redirect(pageUrl(target, returnTo).href, 303);
    } catch (error) {
      return fail(reply, "error", returnTo, error);
    }
  });

  app.post("/auth/sign-out", async (request, reply) => {
    reply.header("set-cookie", await sessions.close(issuer(), request.headers));
    streams.reviewAll();
    return reply.code(204).send();
  });
}

/** Each attempt has a cookie of its own, so that two tabs may sign in at once. */
function pendingCookie({ signIn }: SignInIssuer, state: string): Cookie {
  return new Cookie(signIn, `sign-in-${state}`);
}

/** A path on this server. One that would lead to another site becomes the root. */
function pageUrl({ signIn: { externalUrl } }: SignInIssuer, path: string): URL {
  const root = new URL("/", externalUrl);
  const url = URL.canParse(path, root.href) ? new URL(path, root) : root;
  return url.origin === root.origin ? url : root;
}
