import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { tempDir } from "./temp-dir.ts";

export interface TinyCluster {
  readonly kubeconfig: string;
  /** The entry of driftline.yaml for the application `shop`, which is in sync while the value is `declared`. */
  readonly application: object;
  /** Writes the value of the cluster's one ConfigMap. */
  edit(value: string): void;
  stop(): void;
}

const TYPE = { apiVersion: "v1", kind: "ConfigMap" };
const METADATA = { name: "flags", namespace: "shop" };
const FIXED: Readonly<Record<string, object>> = {
  "/version": { gitVersion: "v1.34.0" },
  "/api": { versions: ["v1"] },
  "/api/v1": { resources: [{ name: "configmaps", kind: "ConfigMap", namespaced: true, verbs: ["list", "watch"] }] },
  "/apis": { groups: [] },
  "/openapi/v3": { paths: {} },
};

/** A stand-in for an API server, for tests of the services' own connections that only need a change to flow. */
export async function startTinyCluster(name: string): Promise<TinyCluster> {
  const values = ["declared"];
  const watches = new Set<ServerResponse>();
  const objectAt = (version: number): object => ({
    ...TYPE,
    metadata: { ...METADATA, uid: "flags", resourceVersion: String(version) },
    data: { mode: values[version - 1] },
  });
  const eventAt = (version: number): string => `${JSON.stringify({ type: "MODIFIED", object: objectAt(version) })}\n`;

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://cluster");
    if (pathname !== "/api/v1/configmaps") {
      response.writeHead(pathname in FIXED ? 200 : 404).end(JSON.stringify(FIXED[pathname]));
    } else if (searchParams.has("watch")) {
      response.flushHeaders();
      const from = Number(searchParams.get("resourceVersion"));
      for (let version = from + 1; version <= values.length; version++) response.write(eventAt(version));
      watches.add(response.on("close", () => watches.delete(response)));
    } else {
      const metadata = { resourceVersion: String(values.length) };
      response.end(JSON.stringify({ metadata, items: [objectAt(values.length)] }));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const folder = tempDir("tiny");
  const [kubeconfig, path] = [join(folder, "kubeconfig"), join(folder, "flags.json")];
  const clusters = [{ name, cluster: { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` } }];
  const contexts = [{ name, context: { cluster: name } }];
  writeFileSync(kubeconfig, JSON.stringify({ "current-context": name, clusters, contexts }));
  writeFileSync(path, JSON.stringify({ ...TYPE, metadata: METADATA, data: { mode: values[0] } }));
  return {
    kubeconfig,
    application: { name: "shop", cluster: name, source: { path } },
    edit(value) {
      values.push(value);
      for (const response of watches) response.write(eventAt(values.length));
    },
    stop: () => server.close().closeAllConnections(),
  };
}
