import dns from "node:dns";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { createAuthority, eventually } from "@driftline/testkit";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { authority, clientWith, listen, serveIdentity } from "./testing/tls-rig.ts";

const USER = { token: "secret" };
let port;
let server;

beforeEach(async () => {
  port = await serveIdentity();
  // The variables never apply to a loopback address, so the server needs a name.
  server = `https://api.cluster.test:${port}`;
  const { lookup } = dns;
  vi.spyOn(dns, "lookup").mockImplementation((_, ...rest) => lookup("127.0.0.1", ...rest));
  for (const name of ["HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"]) vi.stubEnv(name, "");
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

function relay(socket) {
  const upstream = net.connect(port, "127.0.0.1").on("error", () => {});
  socket.pipe(upstream).pipe(socket);
}

/** Whatever it is asked for, it leads to the test's server. With no status it never answers. */
async function startProxy({ status, tls } = { status: 200 }) {
  const asked = [];
  const proxy = (tls ? https.createServer(tls) : http.createServer()).on("connect", ({ url, headers }, socket) => {
    asked.push({ url, headers, socket });
    if (status) socket.write(`HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\n\r\n`);
    if (status === 200) relay(socket);
    else socket.resume();
  });
  return { asked, address: `127.0.0.1:${await listen(proxy)}` };
}

it("goes through HTTPS_PROXY, which gets its own login and not the cluster's", async () => {
  const { asked, address } = await startProxy();
  vi.stubEnv("HTTPS_PROXY", `http://me:p%40ss@${address}`);
  expect(await clientWith({ server }, USER).getText("/")).toBe("Bearer secret");
  expect(asked).toMatchObject([
    { url: `api.cluster.test:${port}`, headers: { "proxy-authorization": `Basic ${btoa("me:p@ss")}` } },
  ]);
  expect(asked[0].headers).not.toHaveProperty("authorization");
});

it("goes straight to a server in NO_PROXY, unless its proxy-url says otherwise", async () => {
  const [general, own] = [await startProxy(), await startProxy()];
  vi.stubEnv("HTTPS_PROXY", general.address);
  vi.stubEnv("NO_PROXY", "other.test, .cluster.test");
  for (const cluster of [{ server }, { server, "proxy-url": `http://${own.address}` }]) {
    expect(await clientWith(cluster, USER).getText("/")).toBe("Bearer secret");
  }
  expect([general.asked.length, own.asked.length]).toEqual([0, 1]);
});

it("keeps a tunnel for the next request, and shows its certificate through it", async () => {
  const { asked, address } = await startProxy();
  const { certFile, keyFile } = await authority.issue("reader");
  const user = { "client-certificate": certFile, "client-key": keyFile };
  const client = clientWith({ server, "proxy-url": `http://${address}` }, user);
  expect([await client.getText("/"), await client.getText("/")]).toEqual(["reader", "reader"]);
  expect(asked).toHaveLength(1);
});

it("checks the server's certificate at the far end of a tunnel", async () => {
  const cluster = { server: "https://other.test", "proxy-url": `http://${(await startProxy()).address}` };
  await expect(clientWith(cluster).getText("/")).rejects.toThrow(/does not match/);
  expect(await clientWith({ ...cluster, "tls-server-name": "api.cluster.test" }).getText("/")).toBe("nobody");
  const distrustful = { ...cluster, server, "certificate-authority": (await createAuthority()).certFile };
  await expect(clientWith(distrustful).getText("/")).rejects.toThrow(/certificate/);
});

it("gives up on a server that falls silent in a tunnel", async () => {
  const client = clientWith({ server, "proxy-url": `http://${(await startProxy()).address}` });
  await expect(client.getText("/silent", { timeoutMs: 300 })).rejects.toThrow(/did not answer/);
});

it("names an IPv6 server to the proxy in brackets", async () => {
  const { asked, address } = await startProxy();
  const client = clientWith({ server: `https://[::1]:${port}`, "proxy-url": `http://${address}` });
  expect(await client.getText("/")).toBe("nobody");
  expect(asked[0].url).toBe(`[::1]:${port}`);
});

it("trusts an HTTPS proxy that the cluster's authority vouches for, and no stranger", async () => {
  const through = async (issuer) => {
    const { address } = await startProxy({ status: 200, tls: await issuer.issue("proxy", "IP:127.0.0.1") });
    return clientWith({ server, "proxy-url": `https://${address}` }, USER).getText("/");
  };
  expect(await through(authority)).toBe("Bearer secret");
  await expect(through(await createAuthority())).rejects.toThrow(/the proxy .*certificate/);
});

it("goes through a SOCKS proxy", async () => {
  let tunnels = 0;
  const proxy = net.createServer(async (socket) => {
    for (const reply of ["0500", "05000001000000000000"]) {
      await once(socket, "data");
      socket.write(reply, "hex");
    }
    tunnels++;
    relay(socket);
  });
  const client = clientWith({ server, "proxy-url": `socks5://127.0.0.1:${await listen(proxy)}` }, USER);
  expect([await client.getText("/"), tunnels]).toEqual(["Bearer secret", 1]);
});

it.each([
  ["refuses", (address) => `http://me:hunter2@${address}`, /the proxy http:\/\/127.0.0.1:\d+ answered 407/],
  ["is of no known kind", (address) => `ftp://me:hunter2@${address}`, /not an http, https or socks5 URL/],
])("blames a proxy that %s, and does not quote its password", async (_, urlOf, message) => {
  const client = clientWith({ server, "proxy-url": urlOf((await startProxy({ status: 407 })).address) });
  const error = await client.getText("/").catch((failure) => failure);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("hunter2");
});

it("does not wait for a silent proxy past its time limit, or when told to stop", async () => {
  const { asked, address } = await startProxy({});
  const client = clientWith({ server, "proxy-url": `http://${address}` });
  await expect(client.getText("/", { timeoutMs: 200 })).rejects.toThrow(/did not answer/);
  const [stopping, before] = [new AbortController(), asked.length];
  const answer = client.getText("/", { signal: stopping.signal });
  await eventually(() => asked.length > before);
  stopping.abort();
  await expect(answer).rejects.toThrow(/aborted/);
  client.close();
  await eventually(() => asked.every(({ socket }) => socket.readableEnded || socket.destroyed));
});
