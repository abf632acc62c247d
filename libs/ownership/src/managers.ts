import { type Deployer, type KubeObject, kindKey, type ManagedFieldsEntry, refOf, valueAt } from "@driftline/model";

export type DeployTool = Deployer["tool"];

/** The names under which each tool that marks its objects writes. */
const TOOL_MANAGERS: { readonly [tool in DeployTool]: RegExp } = {
  argocd: /^argocd(-controller|-application-controller)?$/,
  helm: /^(helm(\.exe)?|helm-controller|terraform-provider-helm.*)$/,
  "flux-kustomization": /^kustomize-controller$/,
  "flux-helm-release": /^helm-controller$/,
  applyset: /^kubectl(-client-side-apply|-applyset|-last-applied)?$/,
};

/** Deploy tools that leave no mark that names an application. */
const MARKLESS_APPLIERS = /^(Terraform|HashiCorp|pulumi-(resource-)?kubernetes.*|kapp|kluctl|tanka)$/;

/** By `kindKey`, the deploy tool's manager that is also that kind's controller, and adds finalizers and the like. */
const OWN_CONTROLLERS = new Map([
  ["argoproj.io/Application", "argocd-application-controller"],
  ["helm.cattle.io/HelmChart", "helm-controller"],
  ["helm.toolkit.fluxcd.io/HelmRelease", "helm-controller"],
  ["kustomize.toolkit.fluxcd.io/Kustomization", "kustomize-controller"],
]);

const PEOPLE: readonly RegExp[] = [
  /^(kubectl|oc)(\.exe|-.*)?$/,
  /^(k9s|flux|kubie|kdash)(\.exe)?$/,
  /^(dashboard|Headlamp.*|(Open|Free)?[Ll]ens|Mozilla|argocd-server)$/,
  /^(curl|Wget|HTTPie|PostmanRuntime|insomnia|python-requests|Python-urllib|Go-http-client|axios)$/,
  /^(OpenAPI-Generator|Swagger-Codegen|node-fetch|kubernetes-client-javascript)$/,
];

/** Names that are surely no pipeline's. */
const EVIDENT_CONTROLLERS = /^(kube-|kubelet$|k3s$|rke2$)|controller|operator|manager/i;

/** Names that the API server gives to writers it has lost track of. */
const FORGOTTEN = new Set(["before-first-apply", "ancient-changes"]);

export function isToolManager(tool: DeployTool, manager: string): boolean {
  return TOOL_MANAGERS[tool].test(manager);
}

/** The manager whose updates to the object reconcile it, although it deploys other objects. */
export function ownControllerOf(object: KubeObject): string | undefined {
  return OWN_CONTROLLERS.get(kindKey(refOf(object)));
}

export function isPerson(manager: string): boolean {
  return PEOPLE.some((pattern) => pattern.test(manager));
}

export function mayBePipeline(manager: string): boolean {
  return !isPerson(manager) && !EVIDENT_CONTROLLERS.test(manager);
}

/** Plain `kubectl` applies only server-side; its updates are `scale`, `cordon` and `rollout undo`. */
export function isKubectlApply(manager: string, operation: string | undefined): boolean {
  return manager === "kubectl" ? operation === "Apply" : isToolManager("applyset", manager);
}

/** Whether the manager is a deploy tool other than kubectl, which people also run. */
export function isDeployProgram(manager: string): boolean {
  return (
    MARKLESS_APPLIERS.test(manager) ||
    (Object.values(TOOL_MANAGERS).some((pattern) => pattern.test(manager)) && !isPerson(manager))
  );
}

export type Writer = ManagedFieldsEntry & { readonly manager: string };

export function writersOf(object: KubeObject): Writer[] {
  return (object.metadata.managedFields ?? []).filter(
    (entry): entry is Writer => entry.manager !== undefined && !FORGOTTEN.has(entry.manager),
  );
}

/** Who owns a label or an annotation at the top of the object. Nobody does if it has no managedFields. */
export function writersOfKey(object: KubeObject, field: "labels" | "annotations", key: string): Writer[] {
  return writersOf(object).filter(({ fieldsV1 }) => valueAt(fieldsV1, ["f:metadata", `f:${field}`, `f:${key}`]));
}
