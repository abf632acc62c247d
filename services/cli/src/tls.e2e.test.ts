import { once } from "node:events";
import { request } from "node:https";
import {
  configFile,
  createAuthority,
  eventually,
  freePort,
  runDriftline,
  startDriftline,
  startNats,
  startTinyCluster,
} from "@driftline/testkit";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";

const [authority, stranger] = await Promise.all([createAuthority(), createAuthority()]);
const [server, client] = await Promise.all([authority.issue("server", "IP:127.0.0.1"), authority.issue("client")]);
const TRUST = { NATS_CA: authority.certFile };
const MUTUAL = { ...TRUST, NATS_CERT: client.certFile, NATS_KEY: client.keyFile };
const SECRETS = { DRIFTLINE_SECRET_KEY: "the key of the whole fleet", DRIFTLINE_AUDIT_TOKEN: "audit-token" };
const servers = {};
let cluster;

const urlOf = (name) => servers[name].url.replace("nats:", "tls:");
const hookFlags = (port, { certFile, keyFile }) => [
  `--hooks-port=${port}`,
  `--hooks-cert=${certFile}`,
  `--hooks-key=${keyFile}`,
];
const collector = async (...flags) => [
  ...["collector", "--port", String(await freePort())],
  ...["--config", configFile({ clusters: [{ name: "test", kubeconfig: cluster.kubeconfig }] }), ...flags],
];

beforeAll(async () => {
  const files = `cert_file: "${server.certFile}", key_file: "${server.keyFile}"`;
  [cluster, servers.plain, servers.tls, servers.mutual] = await Promise.all([
    startTinyCluster("test"),
    startNats(),
    startNats({ config: `tls { ${files} }` }),
    startNats({ config: `tls { ${files}, ca_file: "${authority.certFile}", verify: true }` }),
  ]);
});
afterAll(() => Promise.all([cluster, ...Object.values(servers)].map((each) => each?.stop())));

it.each([
  ["its authority", "tls", TRUST, /✓ NATS/],
  ["another authority", "tls", { NATS_CA: stranger.certFile }, /✗ NATS .*certificate/],
  ["a client certificate", "mutual", MUTUAL, /✓ NATS/],
  ["no client certificate", "mutual", TRUST, /✗ NATS/],
  ["a certificate and no key", "mutual", { ...MUTUAL, NATS_KEY: "" }, /✗ NATS .*both NATS_CERT and NATS_KEY/],
  ["another's key", "mutual", { ...MUTUAL, NATS_KEY: server.keyFile }, /✗ NATS .*NATS_CERT and NATS_KEY.*mismatch/],
  ["a key for an authority", "tls", { NATS_CA: client.keyFile }, /✗ NATS .*NATS_CA: .* holds no certificate/],
  ["a tls:// address", "plain", TRUST, /✗ NATS/],
])("doctor tells how it goes with %s, on a %s NATS", async (_, name, variables, outcome) => {
  const { stdout } = await runDriftline(["doctor"], { env: { NATS_URL: urlOf(name), ...variables } });
  expect(stdout).toMatch(outcome);
});

it("takes an audit batch on the hooks' TLS port, with the services on mutual TLS", async () => {
  const [port, env] = [await freePort(), { NATS_URL: urlOf("mutual"), ...MUTUAL, ...SECRETS }];
  const commands = [["reconciler", "--port", String(await freePort())], await collector(...hookFlags(port, server))];
  const services = commands.map((args) => startDriftline(args, { env }));
  onTestFinished(async () => void (await Promise.all(services.map((service) => service.stop("SIGKILL")))));
  const post = async (path, token) => {
    const headers = { authorization: `Bearer ${token}` };
    const sent = request({ host: "127.0.0.1", port, path, method: "POST", headers, ca: authority.cert });
    const [response] = await once(sent.end('{"kind":"EventList","items":[]}'), "response");
    return response.resume().statusCode;
  };

  // Only the holder of the cluster's lease takes a batch, so this has been to NATS.
  await eventually(async () => expect(await post("/hooks/audit/test", SECRETS.DRIFTLINE_AUDIT_TOKEN)).toBe(200));
  expect(await post("/hooks/audit/test", "another")).toBe(401);
  expect(await post("/metrics", SECRETS.DRIFTLINE_AUDIT_TOKEN)).toBe(404);
  for (const service of services) expect((await service.stop("SIGTERM")).code, service.log()).toBe(0);
});

it.each([
  ["one flag alone", async () => ["--hooks-port=8443"], /go together/],
  ["another's key", async () => hookFlags(await freePort(), { ...server, keyFile: client.keyFile }), /--hooks-key/],
  ["a port that is in use", async () => hookFlags(servers.plain.port, server), /in use.*--hooks-port/],
])("the collector refuses its hooks %s", async (_, flags, message) => {
  const env = { NATS_URL: servers.plain.url, ...SECRETS };
  const result = await runDriftline(await collector(...(await flags())), { env });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});
