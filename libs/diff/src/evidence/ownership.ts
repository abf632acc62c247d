import {
  fieldStep,
  isJsonArray,
  isJsonObject,
  type JsonObject,
  type KubeObject,
  type ManagedFieldsEntry,
  type ManagerRole,
  type MarkKey,
  valueAt,
} from "@driftline/model";
import type { Comparison } from "../comparison.ts";
import type { FieldPair } from "../field-pair.ts";
import { RENAMED_FIELDS } from "../quirks/versions.ts";
import { listShapeOf, objectShapeOf } from "../shape/shape.ts";
import { fieldIn, ItemIndex, isLeaf, managedFieldsOf } from "./field-set.ts";

export interface Writer {
  readonly manager: string;
  /** How its writes count. `unattributed` is for a name under which fields are kept whose writers are lost. */
  readonly role: "deployer" | "person" | "controller" | "unattributed";
  /** What it is, more exactly. */
  readonly exactRole: ManagerRole | undefined;
  /** It applied server-side, so it is credited with what it sent and with no default. */
  readonly serverSide: boolean;
  readonly subresource: string | undefined;
  readonly time: string | undefined;
}

export interface Claim {
  readonly writer: Writer;
  /** It is held through an atomic list or struct around the place, so the writer need not have written this part. */
  readonly inherited: boolean;
  readonly fields: JsonObject;
  /** `fields` is empty. It is kept, since to ask takes time for each key of a wide map. */
  readonly isLeaf: boolean;
}

const UNATTRIBUTED = new Set(["before-first-apply", "ancient-changes"]);

const COUNTS_AS: { readonly [role in ManagerRole]: Writer["role"] } = {
  deployer: "deployer",
  otherDeployer: "person",
  person: "person",
  controller: "controller",
  copier: "controller",
  unknown: "controller",
  restorer: "unattributed",
};

/** Who owns each place of a live object, worked out only for the places that are asked about. */
export class Ownership {
  /** False if the object has no managedFields, so that having no owner says nothing. */
  readonly tracked: boolean;
  readonly #top: Claim[] = [];
  readonly #described: boolean;
  readonly #claims = new Map<FieldPair, readonly Claim[]>();
  readonly #indexes = new Map<JsonObject, ItemIndex>();

  constructor(live: KubeObject, roleOf: Comparison["roleOf"], described: boolean) {
    const entries = managedFieldsOf(live).filter(({ subresource }) => subresource !== "status");
    this.tracked = entries.length > 0;
    this.#described = described;
    for (const entry of entries) {
      const writer = writerFrom(entry, roleOf);
      for (const fields of fieldSetsOf(entry, live)) this.#top.push(claimOn(fields, writer));
    }
  }

  /** The claims on the place or on anything in it. */
  at(pair: FieldPair): readonly Claim[] {
    const { parent } = pair;
    if (parent === undefined) return this.#top;
    let claims = this.#claims.get(pair);
    if (claims === undefined) {
      claims = this.at(parent)
        .map((claim) => this.#descend(claim, parent, pair))
        .filter((claim) => claim !== undefined);
      this.#claims.set(pair, claims);
    }
    return claims;
  }

  /** The claims on a field that the object lacks. Ownership is worked out before admission, which may then drop it. */
  outlasting({ parent, step }: FieldPair): Claim[] {
    if (parent === undefined || typeof step !== "string") return [];
    return (parent.live === undefined ? this.outlasting(parent) : this.at(parent)).flatMap((claim) => {
      const fields = fieldIn(claim.fields, step);
      return fields ? [claimOn(fields, claim.writer)] : [];
    });
  }

  /** All who have written to the object. */
  everywhere(): readonly Claim[] {
    return this.#top;
  }

  ofAnnotation(key: string): Writer[] {
    return this.ofKey({ field: "annotations", key });
  }

  ofKey({ field, key }: MarkKey): Writer[] {
    const path = ["f:metadata", fieldStep(field), fieldStep(key)];
    return this.#top.filter(({ fields }) => valueAt(fields, path) !== undefined).map(({ writer }) => writer);
  }

  #descend(claim: Claim, parent: FieldPair, { step, live }: FieldPair): Claim | undefined {
    if (claim.inherited) return claim;
    if (claim.isLeaf) return this.#leafCovers(parent) ? { ...claim, inherited: true } : undefined;
    if (live === undefined) return undefined;
    const fields =
      typeof step === "string" ? namedIn(claim.fields, step, parent) : this.#index(claim.fields).find(live);
    return fields && claimOn(fields, claim.writer);
  }

  /** A leaf is a claim on all of an atomic value. On any other it is a claim on the empty container alone. */
  #leafCovers({ parent, step, field, live }: FieldPair): boolean {
    if (parent === undefined) return false;
    if (typeof step !== "string") return true;
    if (isJsonArray(live)) return listShapeOf(field).ownedWhole;
    return objectShapeOf(field).ownedWhole || (!this.#described && field.shape.kind === "any");
  }

  #index(fields: JsonObject): ItemIndex {
    const index = this.#indexes.get(fields) ?? new ItemIndex(fields);
    this.#indexes.set(fields, index);
    return index;
  }
}

function claimOn(fields: JsonObject, writer: Writer): Claim {
  return { writer, fields, inherited: false, isLeaf: isLeaf(fields) };
}

function writerFrom(entry: ManagedFieldsEntry, roleOf: Comparison["roleOf"]): Writer {
  const { operation, subresource, time } = entry;
  const manager = String(entry.manager ?? "");
  const exactRole = UNATTRIBUTED.has(manager) ? undefined : roleOf(manager, operation);
  const role = exactRole ? COUNTS_AS[exactRole] : "unattributed";
  return { manager, role, exactRole, serverSide: operation === "Apply", subresource, time };
}

function namedIn(fields: JsonObject, name: string, parent: FieldPair): JsonObject | undefined {
  const alias = objectShapeOf(parent.field).aliases?.find(([, current]) => current === name);
  return fieldIn(fields, name) ?? (alias && fieldIn(fields, alias[0]));
}

/** An entry names fields as the version that its manager wrote does. */
function fieldSetsOf({ apiVersion, fieldsV1 = {} }: ManagedFieldsEntry, live: KubeObject): JsonObject[] {
  const renamed = apiVersion === live.apiVersion ? undefined : RENAMED_FIELDS.get(live.kind);
  if (renamed === undefined) return [fieldsV1];
  const translated = renamed
    .flatMap(([one, other]) => [[one, other] as const, [other, one] as const])
    .filter(([from]) => isJsonObject(valueAt(fieldsV1, from)))
    .map(([, to]) => to.reduceRight<JsonObject>((inner, step) => ({ [step]: inner }), {}));
  return [fieldsV1, ...translated];
}
