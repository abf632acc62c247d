import type { ResourceRef } from "./object.ts";
import type { AuditedWrite } from "./observation.ts";
import type { SharedMasks } from "./shared-masks.ts";
import type { Step } from "./steps.ts";
import type { ApplicationVerdict, ClusterVerdict, ResourceVerdict, UnmanagedResource } from "./verdict.ts";

/** An object as history keeps it: redacted, with no status, managedFields or resourceVersion. */
export interface Snapshot {
  /** Of `json`: SHA-256, in base64url. */
  readonly hash: string;
  readonly json: string;
}

/** `deployer` is the deploy tool of the object's application, and `other` any other program. */
export type WriterRole = "deployer" | "person" | "other";

/**
 * What the fold concludes about one cluster. Each states a whole value and may repeat what is already known,
 * so a reader keeps only what differs. `at` is in milliseconds since 1970.
 */
export type Finding = { readonly at: number } & (
  | {
      /** A blind period lasts from a state other than `Watching` to the next `Watching`. */
      readonly kind: "cluster";
      readonly verdict: ClusterVerdict;
      /** When it was last in sight. Absent if the fold has never seen it; the last `heard` then says. */
      readonly blindSince?: number;
    }
  /** The cluster is in sight. `upTo` trails its time while the collector sends a backlog. It is no part of history. */
  | { readonly kind: "heard"; readonly upTo?: number }
  | {
      readonly kind: "application";
      readonly producer: string;
      readonly verdict: ApplicationVerdict;
      /** The verdicts that changed. If `whole`, they are all that it has, and any other is dropped. */
      readonly resources: readonly ResourceVerdict[];
      readonly dropped: readonly ResourceRef[];
      readonly whole: boolean;
      /** The objects that its source has changed, added or dropped since the last finding, if the fold saw it before. */
      readonly redeclared?: readonly ResourceRef[];
      /** Its cluster or its source has been out of sight since it was last judged. */
      readonly resumed?: boolean;
    }
  | { readonly kind: "application-removed"; readonly name: string }
  /** All the applications that the producer defines. Any other that it had defined is removed. */
  | { readonly kind: "applications-listed"; readonly producer: string; readonly names: readonly string[] }
  | {
      /** The state of a tracked object: a desired, extraneous or unmanaged one, or one that a person wrote to. It precedes the verdicts on it. */
      readonly kind: "object";
      readonly resource: ResourceRef;
      /** `null` if it does not exist. */
      readonly snapshot: Snapshot | null;
      readonly applications: readonly string[];
      /** Those that it was in until now. */
      readonly left?: readonly string[];
      readonly unmanaged?: UnmanagedResource;
      /** The field manager of the write that led to this state, if that can be told. */
      readonly manager?: string;
      readonly role?: WriterRole;
      /** The paths that the write changed, if they are known. */
      readonly changed?: readonly (readonly Step[])[];
      /** Nothing was written: it is now read at another version of its API. */
      readonly converted?: boolean;
      /** It was found by a list, so it came about at some time in the blind period that this ends. */
      readonly relisted?: boolean;
      /** With `relisted`: when its managedFields say that it was last written. */
      readonly writtenAt?: number;
      /** It is stated with no write seen, as when a mask is new. */
      readonly unwritten?: boolean;
      /** It has only now come into the cluster, as opposed to having been there untracked. */
      readonly appeared?: boolean;
    }
  /** The object may still exist, but its changes are no longer followed. */
  | { readonly kind: "object-untracked"; readonly resource: ResourceRef }
  /** The `resourceKey` of every tracked object. Any other is untracked. */
  | { readonly kind: "objects-listed"; readonly keys: readonly string[] }
  /** All the masks in force. What history holds from before them is to be hidden likewise. */
  | { readonly kind: "masks"; readonly masks: SharedMasks }
  | { readonly kind: "write-audited"; readonly write: AuditedWrite }
);
