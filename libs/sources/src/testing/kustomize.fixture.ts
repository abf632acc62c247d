import { configMap, type Files } from "./files.fixture.ts";

const container = (name: string, image: string) => ({ name, image });

export const DEPLOYMENT = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: {
    selector: { matchLabels: { app: "web" } },
    template: {
      metadata: { labels: { app: "web" } },
      spec: { containers: [container("web", "web:1"), container("proxy", "example.com:5000/proxy:1")] },
    },
  },
};

/** An overlay that sets much of what a deploy tool's options may set too. */
export const KUSTOMIZATIONS: Files = {
  "base/kustomization.yaml": { resources: ["web.yaml"] },
  "base/web.yaml": DEPLOYMENT,
  "overlay/kustomization.yaml": {
    resources: ["../base"],
    namePrefix: "own-",
    namespace: "own",
    images: [{ name: "web", newName: "mirror/web", newTag: "2" }],
    replicas: [{ name: "web", count: 2 }],
    commonAnnotations: { team: "own" },
    patches: [{ target: { kind: "Deployment" }, patch: "- {op: add, path: /spec/minReadySeconds, value: 1}" }],
    configMapGenerator: [{ name: "settings", files: ["renamed=settings.txt"], envs: ["settings.env"] }],
  },
  "overlay/settings.txt": "text\n",
  "overlay/settings.env": "MODE=on\n",
  "component/kustomization.yaml": {
    apiVersion: "kustomize.config.k8s.io/v1alpha1",
    kind: "Component",
    resources: ["extra.yaml"],
  },
  "component/extra.yaml": configMap("extra", { from: "component" }),
  "plugins/kustomization.yaml": { resources: ["../base"], transformers: ["patch-transformer.yaml", "../transformers"] },
  "plugins/patch-transformer.yaml": {
    apiVersion: "builtin",
    kind: "PatchTransformer",
    metadata: { name: "p" },
    path: "patch.yaml",
  },
  "plugins/patch.yaml": {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web" },
    spec: { paused: true },
  },
  "transformers/kustomization.yaml": { resources: ["suffix.yaml"] },
  "transformers/suffix.yaml": {
    apiVersion: "builtin",
    kind: "SuffixTransformer",
    metadata: { name: "s" },
    suffix: "-transformed",
    fieldSpecs: [{ path: "metadata/name" }],
  },
};

export const PATCHES = [
  { target: { kind: "Deployment", name: "web" }, patch: "- {op: replace, path: /spec/minReadySeconds, value: 9}" },
  { patch: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {revisionHistoryLimit: 3}}" },
];
