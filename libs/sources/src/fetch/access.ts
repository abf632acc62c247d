import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Dependent } from "../engine/dependent.ts";
import { parseRepositoryUrl, type RepositoryUrl } from "./repository-url.ts";

const PROXY_SCHEMES = ["http", "https", "socks5", "socks5h"];

/** How to sign in to one repository, and how to know it. Keys and certificates are PEM text. */
export interface Credentials {
  readonly username?: string;
  readonly password?: string;
  readonly bearerToken?: string;
  readonly sshKey?: string;
  readonly sshPassphrase?: string;
  readonly knownHosts?: string;
  readonly certificateAuthority?: string;
  readonly clientCertificate?: string;
  readonly clientKey?: string;
  readonly githubApp?: GitHubApp;
  /** A registry's refresh token, as `docker login` keeps it. */
  readonly identityToken?: string;
  /** The URL of a proxy in place of the environment's, and the hosts that go without it. */
  readonly proxy?: string;
  readonly noProxy?: string;
  /** Do not check the server's certificate or host key. */
  readonly insecure?: boolean;
  /** The OCI registry speaks HTTP. */
  readonly plainHttp?: boolean;
  /** A cluster named the repository, so of the user's own logins only one for that very host may be used. */
  readonly discovered?: boolean;
}

export interface GitHubApp {
  readonly id: string;
  readonly privateKey: string;
  /** The default is the installation that has the repository. */
  readonly installationId?: string;
  /** Of GitHub Enterprise. */
  readonly apiUrl?: string;
}

/** What one application may reach, and as whom. */
export interface Access {
  /** It is in the configuration. A discovered application is not trusted. */
  readonly trusted: boolean;
  readonly allowLocalRepositories: boolean;
  credentialsFor(url: RepositoryUrl): Credentials;
}

/** Who asks for a fetch: the work that is to be done again when the answer changes, and its rights. */
export interface Requester {
  readonly dependent: Dependent;
  readonly access: Access;
}

/** A repository, and how to sign in to it. */
export interface Repository {
  readonly url: RepositoryUrl;
  readonly credentials: Credentials;
}

export const CONFIGURED_ACCESS: Access = { trusted: true, allowLocalRepositories: true, credentialsFor: () => ({}) };

export function credentialsFor(url: RepositoryUrl, access: Access): Credentials {
  const credentials = access.credentialsFor(url);
  if (credentials.proxy) parseRepositoryUrl(credentials.proxy, PROXY_SCHEMES);
  return { ...credentials, ...url.login, discovered: !access.trusted };
}

/** Not where the cluster has a login, nor where it says how to reach or know the server: it could vouch for an impostor. */
export function usesOwnLogin(credentials: Credentials): boolean {
  const { insecure, plainHttp, certificateAuthority, proxy } = credentials;
  return !signsIn(credentials) && !insecure && !plainHttp && !certificateAuthority && !proxy;
}

const LOGINS = ["username", "password", "bearerToken", "sshKey", "clientKey", "githubApp", "identityToken"] as const;

export function signsIn(credentials: Credentials): boolean {
  return LOGINS.some((login) => credentials[login]);
}

/** What still holds where a repository points to another host, which gets no login of the repository's. */
export function forAnotherHost({ discovered, proxy, noProxy }: Credentials): Credentials {
  return { discovered, proxy, noProxy };
}

/** The texts that must not show in a message. */
export function secretsOf({ username, password, bearerToken }: Credentials): (string | undefined)[] {
  // A user name with no password is a token.
  return [password || username, bearerToken, `${username}:${password}`];
}

/** Writes a file that only this user can read, and gives its path. Programs get credentials so, never as arguments. */
export function writePrivate(folder: string, name: string, content: string): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), content.endsWith("\n") ? content : `${content}\n`, { mode: 0o600 });
  return join(folder, name);
}
