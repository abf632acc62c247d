import { defaultNamespaces } from "@driftline/collector/once";
import {
  type Collection,
  type ContextSelector,
  currentVersion,
  type DiscoveredKind,
  discover,
  fetchSchemaIndex,
  fetchVersion,
  hasStatus,
  KubeClient,
  KubeconfigError,
  loadContext,
  WatchLost,
  watch,
} from "@driftline/kube";
import { type ClusterConfig, type Config, messageOf } from "@driftline/model";
import { excludesKind, mergeRules } from "@driftline/rules";
import pLimit from "p-limit";
import { counted, someOf } from "../terminal/words.ts";
import { type Check, failed, ok, warning } from "./check.ts";

const PROBES_AT_ONCE = 12;
const PROBE_TIMEOUT_MS = 15_000;

const ACCESS_LEVELS = ["all", "namespaces", "list", "none", "error"] as const;
type AccessLevel = (typeof ACCESS_LEVELS)[number];

/** Rights are found by using them, since asking the server (a SelfSubjectAccessReview) takes a POST. */
export async function checkCluster(
  config: Config,
  cluster: ClusterConfig | undefined,
  selector: ContextSelector,
): Promise<Check[]> {
  let subject = cluster ? `cluster ${cluster.name}` : "cluster";
  if (cluster?.agent) return [ok(subject, "an agent watches it; run doctor there")];
  try {
    const context = await loadContext(selector);
    const name = cluster?.name ?? context.name;
    subject = `cluster ${name}`;
    const client = new KubeClient(selector);
    const version = await fetchVersion(client);
    const { kinds, failedGroups } = await discover(client);
    const { exclusions = [] } = mergeRules(config.rules, cluster?.rules ?? {});
    const wanted = kinds.filter(
      (kind) => isWatched(kind) && !exclusions.some((rule) => excludesKind(rule, name, kind)),
    );
    const namespaces = cluster?.namespaces ?? defaultNamespaces(config, name, context.namespace);
    return [
      ok(subject, `Kubernetes ${version ?? "of an unknown version"} at ${new URL(context.server).origin}`),
      ...failedGroups.map(({ reason }) =>
        warning(subject, reason, "Mend or delete that APIService: kubectl get apiservices."),
      ),
      ...(await checkSchemas(subject, client)),
      ...(await checkRights(subject, client, wanted, namespaces)),
    ];
  } catch (error) {
    return [failed(subject, messageOf(error), remedyFor(error))];
  }
}

function remedyFor(error: unknown): string {
  if (error instanceof KubeconfigError) return "Check the kubeconfig and its context: kubectl config get-contexts.";
  if (hasStatus(error, 401)) return "The credentials were refused. Log in again, or renew the token.";
  if (hasStatus(error, 403)) return "Bind the account to the ClusterRole system:discovery.";
  return "Check the server's address, the network and any proxy: kubectl version.";
}

function isWatched({ verbs }: DiscoveredKind): boolean {
  return verbs.includes("list") && verbs.includes("watch");
}

async function checkSchemas(subject: string, client: KubeClient): Promise<Check[]> {
  try {
    await fetchSchemaIndex(client);
    return [];
  } catch (error) {
    const detail = `its OpenAPI schemas cannot be read: ${messageOf(error)}`;
    return [warning(subject, detail, "Allow get on the nonResourceURLs /openapi/*.")];
  }
}

async function checkRights(
  subject: string,
  client: KubeClient,
  kinds: readonly DiscoveredKind[],
  namespaces: readonly string[],
): Promise<Check[]> {
  const limit = pLimit(PROBES_AT_ONCE);
  const results = await Promise.all(
    kinds.map(async (kind) => ({ kind, right: await limit(() => rightTo(client, kind, namespaces)) })),
  );
  const having = (right: AccessLevel): string[] =>
    results.filter((result) => result.right === right).map(({ kind }) => kind.kind);
  const grant =
    "Bind the account to a ClusterRole with get, list and watch on them, or leave them out with rules.exclusions.";
  if (having("none").length === kinds.length) {
    const fix = `${grant} If it has rights in some namespaces, name them in clusters[].namespaces.`;
    return [failed(subject, "this account may list nothing", fix)];
  }
  const noHelm = having("none").includes("Secret") ? ", and Helm releases are not found" : "";
  const findings: Record<AccessLevel, (names: readonly string[]) => [detail: string, fix?: string]> = {
    all: ({ length }) => [`may list and watch ${length} of ${counted(kinds.length, "kind")} in every namespace`],
    namespaces: ({ length }) => [
      `may list and watch ${counted(length, "kind")} in some or all of ${someOf(namespaces)}`,
    ],
    list: (names) => [
      `may list but not watch ${someOf(names)}`,
      `\`diff\` works, but \`up\` cannot follow them. ${grant}`,
    ],
    none: (names) => [`may not list ${someOf(names)}`, `Desired objects of these kinds are Unknown${noHelm}. ${grant}`],
    error: (names) => [
      `the server fails to list ${someOf(names)}`,
      "See why with kubectl get; a conversion webhook may be down.",
    ],
  };
  return ACCESS_LEVELS.filter((level) => having(level).length > 0).map((level) => {
    const [detail, fix] = findings[level](having(level));
    return fix === undefined ? ok(subject, detail) : warning(subject, detail, fix);
  });
}

async function rightTo(client: KubeClient, kind: DiscoveredKind, namespaces: readonly string[]): Promise<AccessLevel> {
  const collection = { ...kind, version: kind.versions[0] ?? "" };
  const everywhere = await probe(client, collection);
  if (everywhere !== "none" || !kind.namespaced || namespaces.length === 0) return everywhere;
  const rights = await Promise.all(namespaces.map((namespace) => probe(client, { ...collection, namespace })));
  // The collector works on those that it may read.
  const granted = rights.filter((right) => right !== "none");
  return granted.length === 0 ? "none" : (granted.find((right) => right !== "all") ?? "namespaces");
}

async function probe(client: KubeClient, collection: Collection): Promise<AccessLevel> {
  const accepted = new AbortController();
  const signal = AbortSignal.any([accepted.signal, AbortSignal.timeout(PROBE_TIMEOUT_MS)]);
  let reached: AccessLevel = "none";
  try {
    const version = await currentVersion(client, collection, signal);
    reached = "list";
    return await watch(client, collection, version, { signal, seen() {}, gone() {}, opened: () => accepted.abort() });
  } catch (error) {
    if (accepted.signal.aborted) return "all";
    return hasStatus(error instanceof WatchLost ? error.cause : error, 403) ? reached : "error";
  }
}
