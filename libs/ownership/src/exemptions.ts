import { getOwn, type KubeObject } from "@driftline/model";
import { type DeployTool, writersOfKey } from "./managers.ts";

/** What an object would otherwise be: in the source and live, in the source only, or live only. */
export type Situation = "present" | "missing" | "extraneous";

interface Exemption {
  readonly key: string;
  readonly value: RegExp;
  readonly situations: readonly Situation[];
  readonly meaning: string;
  /** Flux reads its switches from labels too, and from the live copy of a desired object. */
  readonly anywhere?: boolean;
  /** Only this tool obeys it. */
  readonly tool?: DeployTool;
}

const ALWAYS: readonly Situation[] = ["present", "missing", "extraneous"];
const FLUX = "kustomize.toolkit.fluxcd.io";

const EXEMPTIONS: readonly Exemption[] = [
  { key: "argocd.argoproj.io/hook", value: /\S/, situations: ALWAYS, meaning: "It is a step of a sync, not a state" },
  { key: "helm.sh/hook", value: /^(?!\s*crd-install\s*$).*\S/, situations: ALWAYS, meaning: "It is a Helm hook" },
  {
    key: "argocd.argoproj.io/compare-options",
    value: /(^|,)\s*IgnoreExtraneous\s*(,|$)/,
    situations: ["extraneous"],
    meaning: "It may stay after it has left the source",
  },
  {
    key: "helm.sh/resource-policy",
    value: /^\s*keep\s*$/i,
    situations: ["extraneous"],
    meaning: "Helm is told to keep it",
    tool: "helm",
  },
  {
    key: `${FLUX}/prune`,
    value: /^disabled$/i,
    situations: ["extraneous"],
    meaning: "Flux is told to keep it",
    anywhere: true,
  },
  {
    key: `${FLUX}/reconcile`,
    value: /^disabled$/i,
    situations: ALWAYS,
    meaning: "Flux is told to leave it alone",
    anywhere: true,
  },
  {
    key: `${FLUX}/ssa`,
    value: /^ignore$/i,
    situations: ALWAYS,
    meaning: "Flux is told not to apply it",
    anywhere: true,
  },
  {
    key: `${FLUX}/ssa`,
    value: /^ifnotpresent$/i,
    situations: ["present"],
    meaning: "Flux only creates it",
    anywhere: true,
  },
  {
    key: "helm.toolkit.fluxcd.io/driftDetection",
    value: /^disabled$/i,
    situations: ALWAYS,
    meaning: "Flux is told not to look for drift in it",
    anywhere: true,
  },
];

function fieldWith(
  object: KubeObject | undefined,
  { key, value, anywhere }: Pick<Exemption, "key" | "value" | "anywhere">,
): "annotations" | "labels" | undefined {
  const sets = (field: "annotations" | "labels"): boolean => {
    const text = getOwn(object?.metadata[field], key);
    return typeof text === "string" && value.test(text);
  };
  if (sets("annotations")) return "annotations";
  return anywhere && sets("labels") ? "labels" : undefined;
}

function obeys(tool: DeployTool | undefined, exemption: Exemption): boolean {
  return !exemption.tool || exemption.tool === (tool === "flux-helm-release" ? "helm" : tool);
}

/** Why an annotation takes the object out of the verdict, if one does. For one on the live object, also who wrote it. */
export function exemptionOf(
  objects: { desired?: KubeObject; live?: KubeObject },
  tool?: DeployTool,
): string | undefined {
  const { desired, live } = objects;
  const situation: Situation = desired ? (live ? "present" : "missing") : "extraneous";
  for (const exemption of EXEMPTIONS) {
    const { key, meaning, situations, anywhere } = exemption;
    if (!situations.includes(situation) || !obeys(tool, exemption)) continue;
    if (fieldWith(desired, exemption)) return `${meaning}: the source sets ${key}.`;
    const field = anywhere || !desired ? fieldWith(live, exemption) : undefined;
    if (!live || !field) continue;
    const writer = writersOfKey(live, field, key).at(-1)?.manager ?? "an unknown writer";
    return `${meaning}: ${writer} set ${key} in the cluster.`;
  }
  return undefined;
}

/** Whether the source tells Flux to keep the fields that others add. */
export function keepsAdditions(desired: KubeObject): boolean {
  return fieldWith(desired, { key: `${FLUX}/ssa`, value: /^merge$/i, anywhere: true }) !== undefined;
}
