import {
  type ApplicationDefinition,
  type DesiredObject,
  type DesiredState,
  joinApiVersion,
  type ResourceRef,
  refOf,
} from "@driftline/model";
import { type Packed, pack, unpack } from "../packing/packed.ts";

export interface Declaration {
  /** As the source spells it. Its true namespace depends on whether the cluster gives the kind one. */
  readonly resource: ResourceRef;
  readonly body: Packed<DesiredObject>;
}

/** An object is judged and its write described in a row, so its declaration is unpacked once for both. */
let latest: { readonly declaration: Declaration; readonly desired: DesiredObject } | undefined;

export function declaredBy(declaration: Declaration): DesiredObject {
  if (latest?.declaration !== declaration) latest = { declaration, desired: unpack(declaration.body) };
  return latest.desired;
}

export type SourceState =
  | { readonly kind: "rendered"; readonly revision: string; readonly warnings: readonly string[] }
  | { readonly kind: "failed"; readonly problem: string }
  /** `inventoried`: the deploy tool says which objects the application has. Otherwise only their marks do. */
  | { readonly kind: "last-applied"; readonly problem: string; readonly inventoried: boolean };

/** One producer's account of an application. Several may offer the same name, and one of them wins. */
export interface Offer {
  readonly producer: string;
  readonly epoch: number;
  readonly definition: ApplicationDefinition;
  readonly source: SourceState;
  readonly declarations: readonly Declaration[];
}

/** A source that fails keeps its last objects, so that their changes are still recorded. */
export function readDesiredState(
  desired: DesiredState,
  previous: Offer | undefined,
): Pick<Offer, "source" | "declarations"> {
  if (desired.kind === "rendered") {
    return {
      source: { kind: "rendered", revision: desired.revision, warnings: desired.warnings ?? [] },
      declarations: desired.objects.map((item) => ({ resource: refOf(item.object), body: pack(item) })),
    };
  }
  const { problem, useLastApplied, inventory } = desired;
  if (!useLastApplied) return { source: { kind: "failed", problem }, declarations: previous?.declarations ?? [] };
  return {
    source: { kind: "last-applied", problem, inventoried: inventory !== undefined },
    declarations: (inventory ?? []).map((resource) => ({ resource, body: pack(byIdentity(resource)) })),
  };
}

/** A desired object of which only the identity is known. With no version, it is read at the preferred one. */
export function byIdentity({ group, kind, namespace, name }: ResourceRef): DesiredObject {
  return {
    object: { apiVersion: joinApiVersion(group, ""), kind, metadata: { namespace, name } },
    unreadable: "The cluster has no record of what was last applied to it.",
  };
}

/** A configured application overrides a discovered one. */
export function winningOffer(offers: Iterable<Offer>): Offer | undefined {
  const rank = ({ definition, producer }: Offer): string => `${definition.origin === "config" ? 0 : 1}${producer}`;
  return [...offers].sort((left, right) => (rank(left) < rank(right) ? -1 : 1))[0];
}
