import type { ResourceRef, ResourceStatus, ResourceVerdict } from "@driftline/model";
import type { Jq } from "@driftline/rules";
import type { Application } from "../state/application.ts";
import type { LiveState } from "../state/live-state.ts";

/** One resource of one application, and all that may be consulted to judge it. */
export interface ResourceContext {
  readonly cluster: string;
  readonly application: Application;
  readonly key: string;
  readonly resource: ResourceRef;
  readonly live: LiveState;
  readonly jq: Jq;
  /** Whether the verdict is to list its dismissals. */
  readonly explain: boolean;
}

export function verdictOf(
  { group, kind, namespace, name }: ResourceRef,
  status: ResourceStatus,
  reason: string,
): ResourceVerdict {
  return { group, kind, namespace, name, status, reason };
}
