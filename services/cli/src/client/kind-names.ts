/** The kinds that people most often ask about, with kubectl's short name for each that has one. */
const COMMON_KINDS: Readonly<Record<string, string | undefined>> = {
  ClusterRole: undefined,
  ClusterRoleBinding: undefined,
  ConfigMap: "cm",
  CronJob: "cj",
  CustomResourceDefinition: "crd",
  DaemonSet: "ds",
  Deployment: "deploy",
  HorizontalPodAutoscaler: "hpa",
  Ingress: "ing",
  Job: undefined,
  Namespace: "ns",
  NetworkPolicy: "netpol",
  PersistentVolume: "pv",
  PersistentVolumeClaim: "pvc",
  Pod: "po",
  PodDisruptionBudget: "pdb",
  Role: undefined,
  RoleBinding: undefined,
  Secret: undefined,
  Service: "svc",
  ServiceAccount: "sa",
  StatefulSet: "sts",
};

/** Whether kubectl would take the word for the kind: in any case, singular, plural or short. */
export function namesKind(word: string, kind: string): boolean {
  const lower = kind.toLowerCase();
  const spellings = [lower, `${lower}s`, `${lower}es`, lower.replace(/y$/, "ies"), COMMON_KINDS[kind]];
  return spellings.includes(word.toLowerCase());
}

/** The kind as the API spells it. An uncommon one must be given so, lest a filter on it find nothing without a word. */
export function exactKind(word: string): string {
  const kind = Object.keys(COMMON_KINDS).find((common) => namesKind(word, common)) ?? word;
  if (/^[a-z]/.test(kind))
    throw new Error(`write the kind ${JSON.stringify(word)} as its manifests do, such as StorageClass`);
  return kind;
}
