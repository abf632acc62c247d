import { createSecureContext, type SecureContext } from "node:tls";
import { machineAuthorities, trusting } from "@driftline/kube";
import { proxyFromEnvironment } from "@driftline/service";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { LISTING_LIMITS } from "../limits.ts";
import type { Credentials } from "./access.ts";

/** Parsing the machine's authorities is slow, so the common case is kept. */
let commonContext: SecureContext | undefined;

/** The connections to one repository, by its certificates and its proxy. */
export class Connections {
  readonly #dispatchers = new Map<string, Dispatcher>();

  constructor(
    private readonly credentials: Credentials,
    private readonly connectTimeoutMs: number,
  ) {}

  to(url: URL): Dispatcher {
    const proxy = this.#proxyFor(url);
    const key = `${url.protocol} ${proxy}`;
    const dispatcher = this.#dispatchers.get(key) ?? this.#open(url, proxy);
    this.#dispatchers.set(key, dispatcher);
    return dispatcher;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }

  #proxyFor(url: URL): string | undefined {
    const { proxy, noProxy } = this.credentials;
    if (proxy && !noProxy) return proxy;
    return proxyFromEnvironment(
      url,
      proxy ? { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, NO_PROXY: noProxy } : process.env,
    );
  }

  #open(url: URL, proxy: string | undefined): Dispatcher {
    const tls = url.protocol === "https:" && {
      secureContext: secureContextFor(this.credentials),
      rejectUnauthorized: !this.credentials.insecure,
    };
    const connect = { ...tls, timeout: this.connectTimeoutMs };
    const options = { headersTimeout: LISTING_LIMITS.timeoutMs, bodyTimeout: LISTING_LIMITS.timeoutMs };
    return proxy === undefined
      ? new Agent({ ...options, connect })
      : new ProxyAgent({ ...options, uri: proxy, proxyTunnel: false, requestTls: connect });
  }
}

function secureContextFor(credentials: Credentials): SecureContext {
  const { certificateAuthority, clientCertificate: cert, clientKey: key } = credentials;
  const create = (...own: string[]) =>
    createSecureContext({ ...trusting([...machineAuthorities(), ...own]), cert, key });
  if (certificateAuthority) return create(certificateAuthority);
  if (cert) return create();
  commonContext ??= create();
  return commonContext;
}
