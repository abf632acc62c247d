import { sign } from "node:crypto";
import { messageOf } from "@driftline/model";
import type { Fields } from "../../fields.ts";
import { LISTING_LIMITS } from "../../limits.ts";
import { scrubStderr } from "../../programs/scrub-stderr.ts";
import type { Workspace } from "../../programs/workspace.ts";
import { SourceError } from "../../source-error.ts";
import type { Credentials, GitHubApp } from "../access.ts";
import { type HttpRequest, HttpSession, readJson } from "../http.ts";
import type { RepositoryUrl } from "../repository-url.ts";

const PUBLIC_API = "https://api.github.com";
const MAX_ANSWER_BYTES = 2 ** 20;

/** GitHub's tokens last an hour. */
const REUSE_MS = 45 * 60_000;

/** Signs in to one repository as a GitHub App, with a token that may only read. */
export class GitHubAppLogin {
  #token: { readonly text: string; readonly renewAt: number } | undefined;

  /** Credentials that name no App are given back as they are. */
  async withToken(url: RepositoryUrl, credentials: Credentials, workspace: Workspace): Promise<Credentials> {
    const app = credentials.githubApp;
    if (!app || credentials.password || url.scheme === "ssh") return credentials;
    if (!this.#token || Date.now() > this.#token.renewAt) {
      const text = await workspace
        .within(LISTING_LIMITS.timeoutMs, (signal) =>
          HttpSession.open(credentials, signal, (http) => newToken(http, app, url)),
        )
        .catch((error) => {
          throw new SourceError(
            `cannot sign in as the GitHub App ${app.id}: ${scrubStderr(messageOf(error))}`,
            "unreachable",
          );
        });
      this.#token = { text, renewAt: Date.now() + REUSE_MS };
    }
    return { ...credentials, username: "x-access-token", password: this.#token.text };
  }
}

async function newToken(http: HttpSession, app: GitHubApp, repository: RepositoryUrl): Promise<string> {
  const headers = { authorization: `Bearer ${signedClaims(app)}`, accept: "application/vnd.github+json" };
  const call = async (path: string, request?: HttpRequest): Promise<Fields> => {
    const url = new URL((app.apiUrl || PUBLIC_API).trim().replace(/\/+$/, "") + path);
    return readJson(MAX_ANSWER_BYTES, "GitHub's answer", await http.request(url, { ...request, headers }));
  };
  const ownerAndName = new URL(repository.identity).pathname;
  const installation = Number(app.installationId) || (await call(`/repos${ownerAndName}/installation`)).text("id");
  const body = JSON.stringify({ permissions: { contents: "read" } });
  const answer = await call(`/app/installations/${installation}/access_tokens`, { method: "POST", body });
  const token = answer.text("token");
  if (!token) throw new Error("the answer holds no token");
  return token;
}

/** A JSON Web Token. It is dated a minute back, in case GitHub's clock is behind. */
function signedClaims({ id, privateKey }: GitHubApp): string {
  const now = Math.floor(Date.now() / 1000);
  const unsigned = [
    { alg: "RS256", typ: "JWT" },
    { iss: id.trim(), iat: now - 60, exp: now + 300 },
  ]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${unsigned}.${sign("sha256", Buffer.from(unsigned), privateKey).toString("base64url")}`;
}
