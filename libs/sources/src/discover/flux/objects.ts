import type { JsonObject, KubeObject, ResourceRef } from "@driftline/model";
import type { Dependent } from "../../engine/dependent.ts";
import { TrackedMap } from "../../engine/tracked-map.ts";
import type { ArtifactAddress } from "../../fetch/artifact/artifacts.ts";
import { Fields } from "../../fields.ts";
import { type FluxStatus, inventoryOf, statusOf } from "./status.ts";

export type FluxRef = Pick<ResourceRef, "kind" | "namespace" | "name">;

/** What a source has published. */
export interface Artifact extends ArtifactAddress {
  readonly revision: string;
}

/** Flux's objects in one cluster. Each part is followed by itself, so that a new status builds nothing again. */
export class FluxObjects {
  readonly #specs = new TrackedMap<JsonObject>();
  readonly #artifacts = new TrackedMap<Artifact>();
  readonly #statuses = new TrackedMap<FluxStatus>();
  readonly #inventories = new TrackedMap<readonly ResourceRef[]>();

  update(ref: ResourceRef, object: KubeObject | undefined): void {
    const key = describeRef(ref);
    this.#specs.set(key, object && { ...new Fields(object.spec).json, suspend: undefined });
    if (ref.group === "source.toolkit.fluxcd.io") {
      this.#artifacts.set(key, artifactIn(new Fields(object).at("status", "artifact")));
    } else {
      this.#statuses.set(key, object && statusOf(object));
      this.#inventories.set(key, object && inventoryOf(object));
    }
  }

  spec(dependent: Dependent, ref: FluxRef): Fields | undefined {
    const spec = this.#specs.get(dependent, describeRef(ref));
    return spec && new Fields(spec);
  }

  artifact(dependent: Dependent, ref: FluxRef): Artifact | undefined {
    return this.#artifacts.get(dependent, describeRef(ref));
  }

  status(dependent: Dependent, ref: FluxRef): FluxStatus | undefined {
    return this.#statuses.get(dependent, describeRef(ref));
  }

  inventory(dependent: Dependent, ref: FluxRef): readonly ResourceRef[] | undefined {
    return this.#inventories.get(dependent, describeRef(ref));
  }
}

/** A `sourceRef` or a `chartRef` of an object in `namespace`. */
export function referenceIn(reference: Fields, namespace: string): FluxRef {
  return {
    kind: reference.text("kind") ?? "GitRepository",
    namespace: reference.text("namespace") ?? namespace,
    name: reference.text("name") ?? "",
  };
}

export function describeRef({ kind, namespace, name }: FluxRef): string {
  return `${kind} ${namespace}/${name}`;
}

function artifactIn(artifact: Fields): Artifact | undefined {
  const [url, digest] = [artifact.text("url"), artifact.text("digest")];
  return url && digest ? { url, digest, revision: artifact.text("revision") ?? digest } : undefined;
}
