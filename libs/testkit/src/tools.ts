import { join } from "node:path";
import { cacheFolder, findExecutable, fromCondaForge, install, isInstalled, pathFolders } from "@driftline/servers";

export const KUBERNETES_VERSION = "1.34";

/** The conda-forge packages that give each set of programs. */
const TOOLSETS = {
  [`kubernetes-${KUBERNETES_VERSION}`]: {
    programs: ["kube-apiserver", "kube-controller-manager", "kubectl", "etcd"],
    packages: [`kubernetes-server=${KUBERNETES_VERSION}`, `kubernetes-client=${KUBERNETES_VERSION}`, "etcd"],
  },
  renderers: { programs: ["helm", "kustomize"], packages: ["kubernetes-helm", "kustomize"] },
  git: { programs: ["git"], packages: ["git"] },
} as const;

const toolsFolder = (): string => join(cacheFolder(), "test-tools");
const onProgress = (message: string): void => console.error(message);

/** Where the fetched programs are. These come after PATH. */
export function toolFolders(): string[] {
  const roots = Object.keys(TOOLSETS).map((name) => join(toolsFolder(), name));
  return roots.filter(isInstalled).map((root) => join(root, "bin"));
}

export function hasProgram(name: string): boolean {
  return findExecutable(name, [...pathFolders(), ...toolFolders()]) !== undefined;
}

/** The path of a program that the tests need. */
export function program(name: string): string {
  const found = findExecutable(name, [...pathFolders(), ...toolFolders()]);
  if (found === undefined) throw new Error(`${name} is not on PATH, and was not fetched`);
  return found;
}

/** Installs conda-forge packages under a name, once, and gives the folder of their programs. */
export async function condaTools(name: string, packages: readonly string[]): Promise<string> {
  const root = join(toolsFolder(), name);
  await install(root, [fromCondaForge(packages)], { onProgress });
  return join(root, "bin");
}

/** Fetches every toolset that PATH lacks a part of. Gives the reason for each that can't be had. */
export async function fetchTools(): Promise<string[]> {
  const problems: string[] = [];
  for (const [name, { programs, packages }] of Object.entries(TOOLSETS)) {
    const missing = programs.filter((one) => !hasProgram(one));
    if (missing.length === 0) continue;
    await condaTools(name, packages).catch((error) => problems.push(`${missing.join(", ")}: ${error}`));
  }
  return problems;
}

export const controlPlaneAvailable: boolean = ["kube-apiserver", "kube-controller-manager", "kubectl", "etcd"].every(
  hasProgram,
);
