import { type GroupKind, type Json, type KubeObject, memoize, refOf } from "@driftline/model";
import { matchesAnyGlob, matchesGlob } from "@driftline/rules";
import type { Profile, Selector } from "./schema.ts";
import { matchesValue, selects, selectsKind } from "./select.ts";

type Section = Exclude<keyof Profile, "name" | "about">;

/** One line of a profile. `profile` is the tool's name, and `id` tells the line from all others. */
export type Statement<Name extends Section> = NonNullable<Profile[Name]>[number] & {
  readonly profile: string;
  readonly id: string;
};

export type ManagerKind = Statement<"managers">["role"];

/** What a label or an annotation is to some tool. */
export interface KeyMeaning {
  readonly kind: "mark" | "marker";
  readonly profile: string;
  /** It may replace a declared value too. */
  readonly overwrites: boolean;
}

/** The statements that can be about objects of one kind. */
export type KindStatements = ReturnType<typeof statementsOn>;

/** A set of profiles, indexed. Of two that disagree on a manager, the one that names it more exactly wins, else the earlier. */
export class Profiles {
  readonly exemptions: readonly Statement<"exemptions">[];
  readonly tracking: readonly Statement<"tracking">[];
  readonly #onKind: (kind: string) => (group: string) => KindStatements;
  readonly #managers: (name: string) => readonly Statement<"managers">[];
  readonly #keys: (key: string) => readonly (KeyMeaning & { readonly values?: readonly string[] })[];
  readonly #heldIn: (annotation: string) => Statement<"masking">["hold"] | undefined;

  constructor(profiles: readonly Profile[]) {
    const all = <Name extends Section>(name: Name): Statement<Name>[] =>
      profiles.flatMap((profile, index) =>
        (profile[name] ?? []).map((line, at) => ({ ...line, profile: profile.name, id: `${name} ${index} ${at}` })),
      );
    const sections = sectionsOf(all);
    this.exemptions = all("exemptions");
    this.tracking = all("tracking");
    this.#onKind = memoize((kind) => memoize((group) => statementsOn(sections, { group, kind })));
    const managers = all("managers");
    this.#managers = memoize((name) => bestFirst(managers, name));
    const keys = [
      ...all("marks").map((mark) => ({ ...mark, kind: "mark" as const, overwrites: mark.overwrites ?? false })),
      ...sections.markers.flatMap((marker) =>
        "keys" in marker ? [{ ...marker, kind: "marker" as const, overwrites: false }] : [],
      ),
    ];
    this.#keys = memoize((key) => keys.filter((line) => matchesAnyGlob(line.keys, key)));
    const masking = all("masking");
    this.#heldIn = memoize((key) => masking.find(({ annotations }) => matchesAnyGlob(annotations, key))?.hold);
  }

  on({ group, kind }: GroupKind): KindStatements {
    return this.#onKind(kind)(group);
  }

  /** What the manager is on this object; with no object, what it is everywhere. `undefined` if no profile knows it. */
  kindOf(manager: string, object?: KubeObject): ManagerKind | undefined {
    return this.#managers(manager).find(
      ({ objects }) => !objects || (object && selectsKind(objects, refOf(object)) && selects(objects, object)),
    )?.role;
  }

  heldIn(annotation: string): Statement<"masking">["hold"] | undefined {
    return this.#heldIn(annotation);
  }

  meaningOf(key: string, value: Json | undefined): KeyMeaning | undefined {
    return this.#keys(key).find(({ values }) => values === undefined || matchesValue(values, value));
  }
}

function sectionsOf(all: <Name extends Section>(name: Name) => Statement<Name>[]) {
  return {
    markers: all("markers"),
    scalers: all("scalers"),
    handOvers: all("handOvers"),
    owners: all("owners"),
    aliases: all("aliases"),
    ownUse: all("ownUse"),
    knownTypes: all("knownTypes"),
    expires: all("expires"),
    restored: all("restored"),
    addOns: all("addOns"),
    critical: all("critical"),
  };
}

function statementsOn(sections: ReturnType<typeof sectionsOf>, type: GroupKind) {
  const isAbout = (selector: Selector | undefined): boolean => selectsKind(selector, type);
  const about = <Line extends { readonly objects?: Selector }>(lines: readonly Line[]): readonly Line[] =>
    lines.filter(({ objects }) => isAbout(objects));
  const scalers = about(sections.scalers);
  const ownScalers = scalers.filter(({ objects }) => objects.kind !== undefined);
  return {
    markerFields: about(sections.markers.flatMap((marker) => ("paths" in marker ? [marker] : []))),
    /** A line for any kind gives way to those that name this one. */
    scalers: ownScalers.length > 0 ? ownScalers : scalers,
    handOvers: about(sections.handOvers),
    /** The hand-overs in which an object of this kind names another. */
    referrals: sections.handOvers.filter(({ namedBy }) => namedBy && isAbout(namedBy.objects)),
    owners: about(sections.owners),
    aliases: about(sections.aliases),
    ownUse: about(sections.ownUse),
    knownTypes: about(sections.knownTypes).map(({ field, type: name }) => ({
      group: type.group,
      kind: type.kind,
      field,
      type: name,
    })),
    expires: sections.expires.filter(isAbout),
    restored: sections.restored.filter(isAbout),
    addOns: sections.addOns.filter(isAbout),
    critical: sections.critical.some(isAbout),
  };
}

function bestFirst(lines: readonly Statement<"managers">[], manager: string): Statement<"managers">[] {
  const name = manager.toLowerCase().replace(/\.exe$/, "");
  return lines
    .flatMap((line) =>
      line.names
        .filter((glob) => matchesGlob(glob.toLowerCase(), name))
        .map((glob) => ({ line, rank: line.objects ? -1 : vaguenessOf(glob) })),
    )
    .sort((left, right) => left.rank - right.rank)
    .map(({ line }) => line);
}

/** A whole name says most, then how it begins, then how it ends, then what it contains. */
function vaguenessOf(glob: string): number {
  return Number(glob.endsWith("*")) + 2 * Number(glob.startsWith("*"));
}
