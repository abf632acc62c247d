import {
  currentVersion,
  type DiscoveredKind,
  type Discovery,
  discover,
  getObject,
  hasStatus,
  type KubeClient,
} from "@driftline/kube";
import {
  type GroupKind,
  type GroupVersionKind,
  itemsAt,
  kindKey,
  type LiveFact,
  textAt,
  valueAt,
} from "@driftline/model";
import { NOISY_GROUPS } from "./unwatched.ts";

const DEFINITIONS = {
  group: "apiextensions.k8s.io",
  version: "v1",
  kind: "CustomResourceDefinition",
  plural: "customresourcedefinitions",
};

/** The kinds that a cluster serves. */
export class Catalog {
  readonly kinds: readonly DiscoveredKind[];
  readonly #failedGroups: Discovery["failedGroups"];
  readonly #byKind: ReadonlyMap<string, DiscoveredKind>;
  readonly #byPlural: ReadonlyMap<string, DiscoveredKind>;

  constructor({ kinds, failedGroups }: Discovery = { kinds: [], failedGroups: [] }) {
    this.kinds = kinds;
    this.#failedGroups = failedGroups;
    this.#byKind = new Map(kinds.map((kind) => [kindKey(kind), kind]));
    this.#byPlural = new Map(kinds.map((kind) => [`${kind.group}/${kind.plural}`, kind]));
  }

  find(type: GroupKind): DiscoveredKind | undefined {
    return this.#byKind.get(kindKey(type));
  }

  findByPlural(group: string, plural: string): DiscoveredKind | undefined {
    return this.#byPlural.get(`${group}/${plural}`);
  }

  /** Is this the version by which to know the kind? For a kind that is gone, any is. */
  prefers(type: GroupVersionKind): boolean {
    return (this.find(type)?.versions[0] ?? type.version) === type.version;
  }

  toFact(): LiveFact {
    const kinds = this.kinds.map(({ verbs: _verbs, ...served }) => served);
    const failedGroups = this.#failedGroups.filter(({ group }) => !NOISY_GROUPS.has(group));
    return { kind: "kinds-discovered", kinds, failedGroups };
  }

  /**
   * Asks the cluster again. Discovery leaves a kind out while a server starts, or moves it to another version, and all
   * its objects would be taken for deleted; so a kind goes only when neither its collection nor its CRD says otherwise.
   */
  async refreshed(client: KubeClient, signal: AbortSignal): Promise<Catalog> {
    const { kinds, failedGroups } = await discover(client, signal);
    const found = new Set(kinds.map(kindKey));
    const kept: DiscoveredKind[] = [];
    for (const kind of this.kinds.filter((known) => !found.has(kindKey(known)))) {
      const isUndecided = failedGroups.some(({ group }) => group === kind.group);
      const stays =
        isUndecided || (await isStillServed(client, kind, signal)) || (await isStillDefined(client, kind, signal));
      if (stays) kept.push(kind);
    }
    return new Catalog({ kinds: [...kinds, ...kept], failedGroups });
  }
}

function isStillServed(client: KubeClient, kind: DiscoveredKind, signal: AbortSignal): Promise<boolean> {
  return currentVersion(client, { ...kind, version: kind.versions[0] ?? "" }, signal).then(
    () => true,
    (error: unknown) => !hasStatus(error, 403, 404, 405),
  );
}

function isStillDefined(
  client: KubeClient,
  { group, kind, plural }: DiscoveredKind,
  signal: AbortSignal,
): Promise<boolean> {
  return getObject(client, DEFINITIONS, `${plural}.${group}`, signal).then(
    (definition) =>
      textAt(definition, ["spec", "names", "kind"]) === kind &&
      itemsAt(definition, ["spec", "versions"]).some((version) => valueAt(version, ["served"]) === true),
    (error: unknown) => !hasStatus(error, 403),
  );
}
