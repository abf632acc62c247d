import { describeWrite } from "@driftline/diff";
import type { KubeObject, ManagedFieldsEntry, WriterRole } from "@driftline/model";
import { parseResourceKey } from "@driftline/model";
import { standingRole } from "@driftline/ownership";
import { subjectOf } from "@driftline/rules";
import { rolesIn } from "../judge/compare-desired.ts";
import { matchRules } from "../judge/rule-matches.ts";
import type { Application } from "../state/application.ts";
import type { LiveState } from "../state/live-state.ts";
import type { LiveBody } from "../state/live-store.ts";
import { declaredBy } from "../state/offer.ts";
import type { Rulebook } from "../state/rulebook.ts";

/** Tells people's writes from those of programs. */
export class Writers {
  readonly #cluster: string;
  readonly #live: LiveState;
  readonly #rulebook: Rulebook;

  constructor(cluster: string, live: LiveState, rulebook: Rulebook) {
    this.#cluster = cluster;
    this.#live = live;
    this.#rulebook = rulebook;
  }

  roleOf(
    key: string,
    { manager = "", operation }: ManagedFieldsEntry,
    body: LiveBody,
    application?: Application,
  ): WriterRole {
    const live = this.#live;
    const declaration = application?.desired.get(key);
    const desired = declaration ? declaredBy(declaration).object : body.object;
    const role = application
      ? rolesIn({ application, key, live }, desired, body)(manager, operation)
      : standingRole(manager, body.object, {
          profiles: live.index.profiles,
          overrides: this.#rulebook.shared.managers,
        });
    return role === "deployer" || role === "person" ? role : "other";
  }

  /** A quick test that spares most controllers' writes a closer look. */
  mayConcernPeople(key: string, body: LiveBody | undefined): boolean {
    if (!body?.object.metadata.ownerReferences?.length) return true;
    return body.object.metadata.managedFields?.some((entry) => this.roleOf(key, entry, body) === "person") ?? false;
  }

  /**
   * For a write outside any application. A deletion or a removal names no writer, so it counts as a person's if it was
   * seen to happen to an object that stands alone.
   */
  isByPerson(key: string, before: LiveBody, after: LiveBody | undefined, relisted: boolean): boolean {
    const { object } = before;
    if (before.metadataOnly || after?.metadataOnly) return false;
    if (after ? after.object.apiVersion !== object.apiVersion : !this.#live.kinds.provesAbsence(parseResourceKey(key)))
      return false;
    const writer = after && describeWrite(object, after.object).writer;
    const isPerson = writer ? this.roleOf(key, writer, after) === "person" : !relisted && this.#standsAlone(object);
    return isPerson && !matchRules(this.#rulebook.shared, this.#cluster, () => subjectOf(object)).excluded;
  }

  /** Nothing owns it, and it is not the control plane's own, as Endpoints are. */
  #standsAlone({ metadata: { ownerReferences, managedFields } }: KubeObject): boolean {
    const { profiles } = this.#live.index;
    return (
      !ownerReferences?.length &&
      (managedFields ?? []).some(({ manager = "" }) => profiles.kindOf(manager) !== "controlPlane")
    );
  }
}
