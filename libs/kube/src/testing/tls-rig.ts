import { once } from "node:events";
import { writeFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo, Server, Socket } from "node:net";
import { join } from "node:path";
import type { TLSSocket } from "node:tls";
import { type Authority, createAuthority, tempDir } from "@driftline/testkit";
import { onTestFinished } from "vitest";
import { KubeClient } from "../client.ts";
import type { ContextSelector } from "../kubeconfig.ts";

export const authority: Authority = await createAuthority();
const { cert, key } = await authority.issue("server", "IP:127.0.0.1,IP:::1,DNS:api.cluster.test");

/** Gives the port. It stops with the test. */
export async function listen(server: Server): Promise<number> {
  const sockets: Socket[] = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}

function serveTls(answer: RequestListener): Promise<number> {
  return listen(createServer({ cert, key, ca: authority.cert, requestCert: true, rejectUnauthorized: false }, answer));
}

/** An API server that answers with who it takes the caller for, or with 401 to one in `revoked`. */
export function serveIdentity(revoked: readonly string[] = []): Promise<number> {
  return serveTls(({ url, socket, headers }, response) => {
    if (url === "/silent") return;
    const peer = socket as TLSSocket;
    const user = String(peer.authorized ? peer.getPeerCertificate().subject.CN : (headers.authorization ?? "nobody"));
    response.writeHead(revoked.includes(user) ? 401 : 200).end(user);
  });
}

export function clientOf(selector: ContextSelector): KubeClient {
  const client = new KubeClient(selector);
  onTestFinished(() => client.close());
  return client;
}

/** A client whose kubeconfig, in `folder`, has these fields and trusts the authority. */
export function clientWith(cluster: object, user: object = {}, folder: string = tempDir()): KubeClient {
  const kubeconfig = join(folder, "config");
  const content = {
    clusters: [{ name: "c", cluster: { "certificate-authority": authority.certFile, ...cluster } }],
    users: [{ name: "u", user }],
    contexts: [{ name: "c", context: { cluster: "c", user: "u" } }],
  };
  writeFileSync(kubeconfig, JSON.stringify(content));
  return clientOf({ kubeconfig, context: "c" });
}
