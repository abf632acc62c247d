import { itemsAt, type KubeObject, refOf, resourceKey, splitApiVersion, textAt } from "@driftline/model";
import { type Profiles, readValue, type Statement, selects } from "@driftline/profiles";

/** A child's pointer to its owner. */
export type OwnerLink = {
  /** The owner's `resourceKey`, or an alias that it answers to. */
  readonly target: string;
  readonly uid?: string;
  /** How the link is known, to end the sentence "… owns it, by". */
  readonly via: string;
  /** The `origin` of the rule that made the link, and the one application to which that rule applies. */
  readonly rule?: string;
  readonly application?: string;
};

export const OWNER_REFERENCE = "its ownerReferences";

/** The object's links to its owners, the most certain first. */
export function linksOf(object: KubeObject, profiles: Profiles): OwnerLink[] {
  const self = refOf(object);
  const { namespace } = self;
  const references = object.metadata.ownerReferences ?? [];
  const links = [
    ...references.filter(({ controller }) => controller),
    ...references.filter(({ controller }) => !controller),
  ]
    .filter(({ kind, name }) => kind && name)
    .map(({ apiVersion, kind, name, uid }): OwnerLink => {
      const target = resourceKey({ group: splitApiVersion(apiVersion).group, kind, namespace, name });
      return { target, uid, via: OWNER_REFERENCE };
    });
  const [, stem] = self.kind === "PersistentVolumeClaim" ? (/^(.+)-(?:0|[1-9]\d*)$/.exec(self.name) ?? []) : [];
  if (stem) links.push({ target: claimAlias(namespace, stem), via: "the name of a claim template" });
  for (const line of profiles.on(self).owners) {
    const link = selects(line.objects, object) && linkBy(line, object);
    if (link) links.push(link);
  }
  return links;
}

/** What an owner answers to, for children that do not hold its name. */
export function aliasesOf(object: KubeObject, profiles: Profiles): string[] {
  const self = refOf(object);
  const { namespace, name } = self;
  const aliases = itemsAt(object, ["spec", "volumeClaimTemplates"]).map((template) =>
    claimAlias(namespace, `${textAt(template, ["metadata", "name"])}-${name}`),
  );
  for (const line of profiles.on(self).aliases) {
    const alias = selects(line.objects, object) ? readAlias(line, object) : undefined;
    if (alias !== undefined) aliases.push(alias);
  }
  return aliases;
}

function claimAlias(namespace: string, stem: string): string {
  return `claims ${namespace} ${stem}`;
}

function readAlias(
  { key, values }: Pick<Statement<"aliases">, "key" | "values">,
  object: KubeObject,
): string | undefined {
  let alias = key;
  for (const value of values) {
    const text = readValue(value, object);
    if (text === undefined) return undefined;
    alias += ` ${text}`;
  }
  return alias;
}

function linkBy(line: Statement<"owners">, child: KubeObject): OwnerLink | undefined {
  const { via } = line;
  if ("alias" in line) {
    const target = readAlias(line.alias, child);
    return target === undefined ? undefined : { target, via };
  }
  const { owner } = line;
  const qualified = readValue(owner.name, child);
  const kind = qualified && readValue(owner.kind, child);
  if (!qualified || !kind) return undefined;
  const slash = qualified.indexOf("/");
  const namespace = slash < 0 ? readValue(owner.namespace, child) : qualified.slice(0, slash);
  const group = readValue(owner.group, child) ?? "";
  const target = resourceKey({
    group: group === "core" ? "" : group,
    kind,
    namespace: namespace ?? child.metadata.namespace ?? "",
    name: qualified.slice(slash + 1),
  });
  return { target, uid: readValue(owner.uid, child), via };
}
