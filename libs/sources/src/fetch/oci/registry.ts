import { hash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { Fields } from "../../fields.ts";
import type { Workspace } from "../../programs/workspace.ts";
import { SourceError } from "../../source-error.ts";
import { type Credentials, type Repository, usesOwnLogin } from "../access.ts";
import { isDigest, verified } from "../archive.ts";
import {
  atMost,
  type Bytes,
  basicAuthorization,
  bodyOf,
  type HttpRequest,
  type HttpResponse,
  type HttpSession,
  overHttp,
  readAtMost,
  readJson,
} from "../http.ts";
import { ownLogin } from "./logins.ts";

export const CHART_LAYER = "application/vnd.cncf.helm.chart.content.v1.tar+gzip";

const MANIFEST_TYPES =
  "application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json";
const MAX_ANSWER_BYTES = 4 * 2 ** 20;
const MAX_TAG_PAGES = 1_000;
const TAG = /^\w[\w.-]{0,127}$/;
const LOOPBACK = /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/;

export interface Layer {
  readonly mediaType: string;
  readonly digest: string;
}

/** Reads one repository of an OCI registry, for the length of one download. */
export class Registry {
  readonly #base: URL;
  #authorization: string | undefined;

  private constructor(
    readonly http: HttpSession,
    readonly repository: Repository,
    private readonly login: () => Promise<Credentials>,
  ) {
    const { url, credentials } = repository;
    const { plainHttp, insecure, certificateAuthority } = credentials;
    const isPlain = plainHttp || (LOOPBACK.test(url.hostname) && !certificateAuthority && !insecure);
    const host = url.host === "docker.io" ? "registry-1.docker.io" : url.host;
    const name = new URL(url.href).pathname.replace(/\/+$/, "");
    this.#base = new URL(`${isPlain ? "http" : "https"}://${host}/v2${name}/`);
  }

  static open<T>(
    workspace: Workspace,
    repository: Repository,
    work: (registry: Registry, scratch: string) => Promise<T>,
  ): Promise<T> {
    const { url, credentials } = repository;
    return overHttp(workspace, repository, (http, scratch) => {
      const login = async () => (usesOwnLogin(credentials) ? ownLogin(workspace, url, scratch) : credentials);
      return work(new Registry(http, repository, login), scratch);
    });
  }

  /** A tag cannot hold the `+` of a version, so it has `_` in its place. These have the `+`. */
  async tags(): Promise<string[]> {
    let tags: string[] = [];
    let next: string | undefined = "tags/list";
    for (let page = 0; next !== undefined; page++) {
      if (page === MAX_TAG_PAGES) throw new SourceError(`${this.repository.url.href} has too many tags`);
      const response = await this.#request(next);
      tags = tags.concat((await readJson(MAX_ANSWER_BYTES, "a list of tags", response)).texts("tags"));
      // Only the query is taken, so that the login stays with this repository.
      next = /<[^>?]*(\?[^>]*)>/.exec(String(response.headers.link))?.[1]?.replace("?", "tags/list?");
    }
    return tags.map((tag) => tag.replaceAll("_", "+"));
  }

  /** The digest that a tag stands for, if there is such a tag. */
  async resolve(name: string): Promise<string | undefined> {
    const tag = name.replaceAll("+", "_");
    if (!TAG.test(tag)) return undefined;
    const headers = { accept: MANIFEST_TYPES };
    // Registries that ration pulls do not count a HEAD.
    const head = await this.#request(`manifests/${tag}`, { method: "HEAD", headers });
    if (head.status === 404) return undefined;
    const digest = String(head.headers["docker-content-digest"]);
    if (head.status === 200 && isDigest(digest)) return digest;
    const response = await this.#request(`manifests/${tag}`, { headers });
    return `sha256:${hash("sha256", await readAtMost(MAX_ANSWER_BYTES, "a manifest", response))}`;
  }

  async layers(digest: string): Promise<Layer[]> {
    const response = await this.#request(`manifests/${digest}`, { headers: { accept: MANIFEST_TYPES } });
    const manifest = await buffer(verified(digest, atMost(MAX_ANSWER_BYTES, "a manifest", bodyOf(response))));
    return Fields.parseJson(manifest)
      .list("layers")
      .map((layer) => ({ mediaType: layer.text("mediaType") ?? "", digest: layer.text("digest") ?? "" }))
      .filter((layer) => isDigest(layer.digest));
  }

  async blob({ digest }: Layer): Promise<Bytes> {
    return verified(digest, bodyOf(await this.#request(`blobs/${digest}`)));
  }

  async #request(path: string, request: HttpRequest = {}): Promise<HttpResponse> {
    const send = (): Promise<HttpResponse> =>
      this.http.request(new URL(path, this.#base), {
        ...request,
        headers: { ...request.headers, authorization: this.#authorization },
      });
    const response = await send();
    // A challenge from wherever a redirect led is not the registry's.
    if (response.status !== 401 || response.url.origin !== this.#base.origin) return response;
    this.#authorization = await this.#answer(String(response.headers["www-authenticate"]));
    return this.#authorization ? send() : response;
  }

  async #answer(challenge: string): Promise<string | undefined> {
    const login = await this.login();
    const parameter = (name: string): string | undefined => new RegExp(`\\b${name}="([^"]*)"`).exec(challenge)?.[1];
    if (!/^bearer /i.test(challenge)) return basicAuthorization(login);
    const realm = new URL(parameter("realm") ?? "", this.#base);
    if (realm.protocol !== "https:" && this.#base.protocol === "https:")
      throw new Error("its token service has no TLS");
    const scope = parameter("scope") ?? `repository:${this.#base.pathname.slice("/v2/".length, -1)}:pull`;
    const wanted = { service: parameter("service") ?? "", scope };
    const answer = await readJson(MAX_ANSWER_BYTES, "a token", await this.#askForToken(realm, wanted, login));
    return `Bearer ${answer.text("token") ?? answer.text("access_token")}`;
  }

  #askForToken(realm: URL, wanted: Readonly<Record<string, string>>, login: Credentials): Promise<HttpResponse> {
    if (login.identityToken) {
      const form = {
        ...wanted,
        grant_type: "refresh_token",
        refresh_token: login.identityToken,
        client_id: "driftline",
      };
      const headers = { "content-type": "application/x-www-form-urlencoded" };
      return this.http.request(realm, { method: "POST", headers, body: String(new URLSearchParams(form)) });
    }
    for (const [name, value] of Object.entries(wanted)) realm.searchParams.set(name, value);
    return this.http.request(realm, { headers: { authorization: basicAuthorization(login) } });
  }
}
