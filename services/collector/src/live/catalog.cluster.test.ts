import { currentVersion, KubeClient } from "@driftline/kube";
import { controlPlaneAvailable, eventually, startControlPlane } from "@driftline/testkit";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { Catalog } from "./catalog.ts";

const CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const schema = { openAPIV3Schema: { type: "object" } };
const serving = (...names) =>
  ["v1alpha1", "v1"].map((name) => ({ name, served: names.includes(name), storage: name === "v1", schema }));

/** Shows what the real server shows only for a moment: discovery without the group. */
class LaggingClient extends KubeClient {
  async getJson(path, options) {
    const answer = await super.getJson(path, options);
    if (path !== "/apis") return answer;
    return { ...answer, items: answer.items.filter(({ metadata }) => metadata.name !== "example.com") };
  }
}

describe.skipIf(!controlPlaneAvailable)("a kind that discovery leaves out", () => {
  const { signal } = new AbortController();
  let plane;
  let client;
  beforeAll(async () => {
    plane = await startControlPlane();
    client = new LaggingClient({ kubeconfig: plane.viewerKubeconfig });
  });
  afterAll(() => {
    client?.close();
    return plane?.stop();
  });

  async function define(kind) {
    const [group, plural] = ["example.com", `${kind.toLowerCase()}s`];
    const name = `${plural}.${group}`;
    const spec = { group, scope: "Cluster", names: { kind, plural }, versions: serving("v1alpha1") };
    await plane.request("POST", CRDS, { metadata: { name }, spec });
    const read = () => currentVersion(client, { group, kind, plural, version: "v1alpha1" });
    await eventually(read);
    const known = { group, kind, plural, namespaced: false, versions: ["v1alpha1"], verbs: ["list", "watch"] };
    const catalog = new Catalog({ kinds: [known], failedGroups: [] });
    return {
      async withdraw(method, body) {
        await plane.request(method, `${CRDS}/${name}`, body);
        await eventually(() => expect(read()).rejects.toMatchObject({ status: 404 }));
      },
      isKept: async () => (await catalog.refreshed(client, signal)).find(known) !== undefined,
    };
  }

  it("stays while its collection answers", async () => {
    expect(await (await define("Bolt")).isKept()).toBe(true);
  });

  it("stays while its CRD serves another version", async () => {
    const { withdraw, isKept } = await define("Lever");
    await withdraw("PATCH", { spec: { versions: serving("v1") } });
    expect(await isKept()).toBe(true);
  });

  it("goes when its CRD serves no version", async () => {
    const { withdraw, isKept } = await define("Nut");
    await withdraw("PATCH", { spec: { versions: serving() } });
    expect(await isKept()).toBe(false);
  });

  it("goes with its CRD", async () => {
    const { withdraw, isKept } = await define("Valve");
    await withdraw("DELETE");
    await eventually(async () => expect(await isKept()).toBe(false));
  });
});
