import {
  type ExclusionRule,
  type GroupKind,
  type KubeObject,
  type ResourceMatch,
  type ResourceRef,
  type RuleBase,
  refOf,
  type StringMap,
  splitApiVersion,
  textAt,
} from "@driftline/model";
import { matchesAnyGlob, matchesGlob } from "./glob.ts";
import { matchesRegex } from "./regex.ts";
import { matchesSelector } from "./selector.ts";

/** What rules look at to decide whether they are about an object. */
export interface RuleSubject extends ResourceRef {
  readonly version: string;
  readonly labels?: StringMap | null;
  readonly annotations?: StringMap | null;
  /** A volume's claim's namespace, in which exclusions count the volume. */
  readonly claimNamespace?: string;
}

export function subjectOf(object: KubeObject): RuleSubject {
  const { labels, annotations } = object.metadata;
  const claimNamespace =
    object.kind === "PersistentVolume" ? textAt(object, ["spec", "claimRef", "namespace"]) : undefined;
  return { ...refOf(object), version: splitApiVersion(object.apiVersion).version, labels, annotations, claimNamespace };
}

function matchesGroup(pattern: string, group: string): boolean {
  return matchesGlob(pattern === "core" ? "" : pattern, group);
}

/** An empty glob is an absent one, as in Argo CD. */
function matchesPart(glob: string | undefined, regex: string | undefined, text: string): boolean {
  return (!glob || matchesGlob(glob, text)) && (regex === undefined || matchesRegex(regex, text));
}

export function matchesKind(match: ResourceMatch, { group, kind }: GroupKind): boolean {
  return (
    matchesPart(match.kind, match.kindRegex, kind) &&
    (match.group === undefined || matchesGroup(match.group, group)) &&
    matchesPart(undefined, match.groupRegex, group)
  );
}

export function matchesResource(match: ResourceMatch, subject: RuleSubject): boolean {
  return (
    matchesKind(match, subject) &&
    matchesPart(undefined, match.versionRegex, subject.version) &&
    matchesPart(match.namespace, match.namespaceRegex, subject.namespace) &&
    matchesPart(match.name, match.nameRegex, subject.name) &&
    matchesSelector(match.labelSelector, subject.labels) &&
    matchesSelector(match.annotationSelector, subject.annotations)
  );
}

/** Whether the rule is about this kind on this cluster, be it only about some of its objects. */
export function concernsKind(rule: ExclusionRule, cluster: string, { group, kind }: GroupKind): boolean {
  return (
    matchesAnyGlob(rule.kinds, kind) &&
    (!rule.apiGroups?.length || rule.apiGroups.some((pattern) => matchesGroup(pattern, group))) &&
    matchesAnyGlob(rule.clusters, cluster)
  );
}

export function matchesExclusion(rule: ExclusionRule, cluster: string, subject: RuleSubject): boolean {
  return (
    concernsKind(rule, cluster, subject) &&
    matchesAnyGlob(rule.namespaces, subject.claimNamespace ?? subject.namespace) &&
    matchesAnyGlob(rule.names, subject.name) &&
    matchesSelector(rule.labelSelector, subject.labels)
  );
}

/** Whether the rule excludes every object of the kind for good, so that it need not be watched. */
export function excludesKind(rule: ExclusionRule, cluster: string, type: GroupKind): boolean {
  const unlimited = (patterns: readonly string[] | undefined): boolean => !patterns?.length || patterns.includes("*");
  return (
    concernsKind(rule, cluster, type) &&
    unlimited(rule.namespaces) &&
    unlimited(rule.names) &&
    !rule.labelSelector &&
    rule.until === undefined
  );
}

/** `now` is in milliseconds since 1970. */
export function hasLapsed(rule: RuleBase, now: number): boolean {
  return rule.until !== undefined && Date.parse(rule.until) < now;
}
