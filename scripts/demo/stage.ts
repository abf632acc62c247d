import {
  type ApplicationDefinition,
  type ApplicationFact,
  type JsonObject,
  type KubeObject,
  refOf,
  type StringMap,
} from "@driftline/model";
import type { ControlPlane } from "@driftline/testkit";

export interface Application extends Pick<ApplicationDefinition, "name" | "namespace"> {
  readonly tool: "argocd" | "flux";
}

const MANAGERS = { argocd: "argocd-controller", flux: "kustomize-controller" } as const;

/** What a scene can do to a cluster: deploy as a deploy tool marks and names itself, and edit with kubectl. */
export class Stage {
  readonly #plane: ControlPlane;
  #facts: ApplicationFact[] = [];

  constructor(plane: ControlPlane) {
    this.#plane = plane;
  }

  /** The changes to sources since the last call. */
  takeFacts(): ApplicationFact[] {
    const facts = this.#facts;
    this.#facts = [];
    return facts;
  }

  commit({ name, namespace, tool }: Application, revision: string, objects: readonly KubeObject[]): void {
    const deployer =
      tool === "argocd"
        ? { tool, instance: name }
        : ({ tool: "flux-kustomization", namespace: "flux-system", name } as const);
    const source = `https://git.example.com/shop/deploy.git, apps/${name}`;
    this.#facts.push({
      kind: "application-defined",
      definition: { name, namespace, origin: tool, source, deployer, rules: {} },
      desired: { kind: "rendered", revision, objects: objects.map((object) => ({ object })) },
    });
  }

  sync(application: Application, objects: readonly KubeObject[]): Promise<unknown> {
    const marked = objects.map((object) => ({
      ...object,
      metadata: { ...object.metadata, ...markOf(application, object) },
    }));
    return this.apply(MANAGERS[application.tool], application.namespace, marked);
  }

  apply(manager: string, namespace: string, items: readonly JsonObject[]): Promise<unknown> {
    const flags = ["--server-side", "--force-conflicts", `--field-manager=${manager}`, "-n", namespace];
    return this.#plane.kubectl(["apply", ...flags, "-f", "-"], {
      input: JSON.stringify({ apiVersion: "v1", kind: "List", items }),
    });
  }

  kubectl(namespace: string, command: string, ...more: string[]): Promise<string> {
    return this.#plane.kubectl(["-n", namespace, ...command.split(" "), ...more]);
  }
}

export function markOf({ name, namespace, tool }: Application, object: KubeObject): Record<string, StringMap> {
  if (tool === "flux") {
    return {
      labels: { "kustomize.toolkit.fluxcd.io/name": name, "kustomize.toolkit.fluxcd.io/namespace": "flux-system" },
    };
  }
  const { group, kind } = refOf(object);
  return {
    annotations: { "argocd.argoproj.io/tracking-id": `${name}:${group}/${kind}:${namespace}/${object.metadata.name}` },
  };
}
