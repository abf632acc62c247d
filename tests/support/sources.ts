import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringifyJson } from "@driftline/model";
import { type ControlPlane, tempDir } from "@driftline/testkit";

/** Writes files into a new folder. An object is written as JSON. */
export function folderOf(files: Readonly<Record<string, unknown>>): string {
  const folder = tempDir("source");
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : stringifyJson(content));
  }
  return folder;
}

export function deployment(name: string, image: string): object {
  const labels = { app: name };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name },
    spec: {
      replicas: 2,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [{ name, image }] } },
    },
  };
}

/** Applies these objects in a new namespace, and gives the entry of driftline.yaml that has them as its source. */
export async function deploy(cluster: ControlPlane, name: string, objects: readonly unknown[]): Promise<object> {
  const path = folderOf(Object.fromEntries(objects.map((object, index) => [`${index}.json`, object])));
  await cluster.request("POST", "/api/v1/namespaces", { metadata: { name } });
  await cluster.kubectl(["apply", "--server-side", "--field-manager=deployer", "-n", name, "-f", path]);
  return { name, cluster: cluster.name, namespace: name, source: { path } };
}

export function clusterEntry(cluster: ControlPlane): object {
  return { name: cluster.name, kubeconfig: cluster.viewerKubeconfig };
}
