import { type Difference, isJsonArray } from "@driftline/model";
import type { Comparison } from "../comparison.ts";
import { managedFieldsOf } from "../evidence/field-set.ts";
import { type FieldPair, isPresent } from "../field-pair.ts";
import type { Finding } from "../finding.ts";
import { listShapeOf, objectShapeOf } from "../shape/shape.ts";

/** Before it applies, this deploy tool takes over the fields that kubectl wrote, and so removes them. */
const CLEANS_UP_AFTER_KUBECTL = "kustomize-controller";

/** Foresees whether applying the source again would write over a field of the live object. */
export class DeployForecast {
  readonly #serverSide: boolean;
  readonly #cleansUp: boolean;

  constructor({ live, roleOf }: Comparison) {
    const appliers = managedFieldsOf(live).filter(
      ({ manager = "", operation }) => operation === "Apply" && roleOf(manager, operation) === "deployer",
    );
    this.#serverSide = appliers.length > 0;
    this.#cleansUp = appliers.some(({ manager }) => manager === CLEANS_UP_AFTER_KUBECTL);
  }

  /** `wasDeployed`: the last deploy set the field, so a three-way merge removes it once the source drops it. */
  of({ pair, ruling, writer }: Finding, wasDeployed: boolean | undefined): NonNullable<Difference["onDeploy"]> {
    if (pair.field.notStored || (ruling.kind === "drift" && ruling.unstorable)) return "left";
    const isRemoved = this.#serverSide ? this.#cleansUp && writer?.manager.startsWith("kubectl") : wasDeployed;
    return isRemoved || isPresent(pair, "desired") || this.#liesInReplaced(pair) ? "overwritten" : "left";
  }

  #liesInReplaced({ parent }: FieldPair): boolean {
    return parent !== undefined && (this.#isReplacedWhole(parent) || this.#liesInReplaced(parent));
  }

  #isReplacedWhole({ desired, field }: FieldPair): boolean {
    if (desired === undefined) return false;
    if (!isJsonArray(desired)) return this.#serverSide && objectShapeOf(field).ownedWhole;
    // A client knows the keys of the built-in kinds' lists alone.
    return listShapeOf(field).listType === "atomic" || (!this.#serverSide && field.id === "");
  }
}
