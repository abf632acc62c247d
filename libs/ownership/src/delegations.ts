import { jsonEqual, type KubeObject, type ResourceRef, refOf, resourceKey, type Scaler } from "@driftline/model";
import { type Profiles, type Selector, type Statement, selects, valuesAt } from "@driftline/profiles";
import { MultiMap } from "./multi-map.ts";
import { ANY_GROUP, scalingsOf } from "./scalers.ts";

/** Objects of some kinds. An empty namespace or name stands for any. */
export interface Delegated {
  readonly kinds: Selector;
  readonly namespace: string;
  readonly name: string;
}

/** One object's word that some of another's fields are a controller's. */
interface Delegation extends Delegated {
  /** Under which it is looked up. */
  readonly key: string;
  readonly scaler?: Scaler;
}

/** Which live objects scale which workloads, and hand which others' fields to a controller. */
export class Delegations {
  readonly #byObject = new Map<string, readonly Delegation[]>();
  readonly #byKey = new MultiMap<Delegation>();

  /** `undefined` removes the object. Returns what it spoke or speaks of, if that has changed. */
  update(key: string, object: KubeObject | undefined, profiles: Profiles): readonly Delegated[] {
    const before = this.#byObject.get(key) ?? [];
    const after = object ? delegationsOf(object, profiles) : [];
    if (before.length + after.length === 0 || jsonEqual(before, after)) return [];
    for (const delegation of before) this.#byKey.delete(delegation.key, delegation);
    for (const delegation of after) this.#byKey.add(delegation.key, delegation);
    if (after.length > 0) this.#byObject.set(key, after);
    else this.#byObject.delete(key);
    return [...before, ...after];
  }

  scalersOf(workload: ResourceRef): Scaler[] {
    if (this.#byObject.size === 0) return [];
    return [workload, { ...workload, group: ANY_GROUP }]
      .flatMap((target) => this.#byKey.get(resourceKey(target)))
      .flatMap(({ scaler }) => scaler ?? [])
      .sort((left, right) => (resourceKey(left.resource) < resourceKey(right.resource) ? -1 : 1));
  }

  /** What hands an object over may be in the source, or have been added by a controller or in admission. */
  handOversOn(desired: KubeObject, live: KubeObject, profiles: Profiles): Statement<"handOvers">[] {
    const resource = refOf(live);
    const isNamed = (id: string): boolean =>
      this.#byObject.size > 0 &&
      [resource.namespace, ""].some((namespace) =>
        [resource.name, ""].some((name) => this.#byKey.has(referralKey(id, namespace, name))),
      );
    return profiles
      .on(resource)
      .handOvers.filter(
        ({ id, objects, namedBy }) =>
          (!namedBy || isNamed(id)) && (selects(objects, desired) || selects(objects, live)),
      );
  }
}

function referralKey(handOver: string, namespace: string, name: string): string {
  return `${handOver} ${namespace}/${name}`;
}

function delegationsOf(object: KubeObject, profiles: Profiles): Delegation[] {
  const self = refOf(object);
  const scaled = scalingsOf(object, profiles).map(({ target, scaler }): Delegation => {
    const { kind, namespace, name } = target;
    return { key: resourceKey(target), kinds: { kind: [kind] }, namespace, name, scaler };
  });
  const named = profiles.on(self).referrals.flatMap(({ id, objects, namedBy }) => {
    if (!selects(namedBy?.objects, object)) return [];
    const names = namedBy?.at?.flatMap((path) => valuesAt(object, path)).filter((name) => name !== "") ?? [""];
    return names
      .filter((name) => typeof name === "string")
      .map((qualified): Delegation => {
        const slash = qualified.indexOf("/");
        const [namespace, name] = [slash < 0 ? self.namespace : qualified.slice(0, slash), qualified.slice(slash + 1)];
        return { key: referralKey(id, namespace, name), kinds: objects, namespace, name };
      });
  });
  return [...scaled, ...named];
}
