import { STREAMS } from "./streams.ts";
import { subjects, tokenOf } from "./subjects.ts";

/** The `permissions` of a NATS user that may speak for one cluster and no other. */
export function agentPermissions(cluster: string): { readonly publish: string[]; readonly subscribe: string[] } {
  const token = tokenOf(cluster);
  const lease = subjects.lease(token, "collector");
  return {
    publish: [
      subjects.observations(token, "*"),
      subjects.toReconciler(token),
      lease,
      `$JS.API.DIRECT.GET.${STREAMS.leases}.${lease}`,
    ],
    subscribe: [subjects.toProducer(token, "*"), `${subjects.agentInbox(token)}.>`],
  };
}
