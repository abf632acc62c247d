import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Ports {
  readonly etcd: number;
  readonly etcdPeer: number;
  readonly api: number;
}

export function etcdArgs(ports: Ports): string[] {
  const [client, peer] = [`http://127.0.0.1:${ports.etcd}`, `http://127.0.0.1:${ports.etcdPeer}`];
  return flags({
    "data-dir": "etcd",
    "listen-client-urls": client,
    "advertise-client-urls": client,
    "listen-peer-urls": peer,
    "initial-advertise-peer-urls": peer,
    "initial-cluster": `default=${peer}`,
    // A lone member has nobody to wait for.
    "heartbeat-interval": "20",
    "election-timeout": "100",
  });
}

/** Writes what the API server reads from `folder`, and gives its arguments. `tokens` maps each user to its token. */
export function prepareApiServer(
  folder: string,
  ports: Ports,
  minor: number,
  tokens: Record<string, string>,
): string[] {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  writeFileSync(join(folder, "accounts.key"), privateKey.export({ type: "sec1", format: "pem" }));
  const users = Object.entries(tokens).map(([user, token]) => [
    token,
    user,
    user,
    ...(user === "viewer" ? [] : ["system:masters"]),
  ]);
  writeFileSync(join(folder, "tokens.csv"), users.map((fields) => `${fields.join(",")}\n`).join(""));
  // Calls to Services and Pods (webhooks, aggregated APIs) go to a socket that is not there, never to the network.
  const nowhere = { proxyProtocol: "HTTPConnect", transport: { uds: { udsName: join(folder, "nowhere.sock") } } };
  const egress = {
    apiVersion: "apiserver.k8s.io/v1beta1",
    kind: "EgressSelectorConfiguration",
    egressSelections: [{ name: "cluster", connection: nowhere }],
  };
  writeFileSync(join(folder, "egress.json"), JSON.stringify(egress));
  // These need a newer etcd than conda-forge has.
  const gatesOff = [...(minor >= 27 ? ["WatchList"] : []), ...(minor >= 34 ? ["SizeBasedListCostEstimate"] : [])];
  return flags({
    "etcd-servers": `http://127.0.0.1:${ports.etcd}`,
    "cert-dir": "certs",
    "bind-address": "127.0.0.1",
    "advertise-address": "127.0.0.1",
    "secure-port": String(ports.api),
    "endpoint-reconciler-type": "none",
    "service-cluster-ip-range": "10.96.0.0/16",
    "enable-aggregator-routing": "true",
    "egress-selector-config-file": "egress.json",
    "allow-privileged": "true",
    "authorization-mode": "RBAC",
    "feature-gates": gatesOff.map((gate) => `${gate}=false`).join(","),
    "token-auth-file": "tokens.csv",
    "service-account-issuer": "https://kubernetes.default.svc",
    "service-account-key-file": "accounts.key",
    "service-account-signing-key-file": "accounts.key",
  });
}

export function controllerManagerArgs(kubeconfig: string, caFile: string): string[] {
  return flags({
    kubeconfig,
    "secure-port": "0",
    "leader-elect": "false",
    "service-account-private-key-file": "accounts.key",
    "root-ca-file": caFile,
    "kube-api-qps": "200",
    "kube-api-burst": "400",
  });
}

export function kubeconfigText(name: string, server: string, caFile: string, token: string): string {
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": name,
    clusters: [{ name, cluster: { server, "certificate-authority": caFile } }],
    users: [{ name, user: { token } }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  });
}

function flags(values: Record<string, string>): string[] {
  return Object.entries(values).map(([name, value]) => `--${name}=${value}`);
}
