import { createHash } from "node:crypto";

/** Apart from `driftline.`, so that a subscriber to `driftline.>` hears events alone. */
const ROOT = "driftline-bus";
const PLAIN = /^[A-Za-z0-9_-]{1,63}$/;

/** Stands for a name in a subject: the name itself if it is short and plain, else `=` and a hash of it. */
export function tokenOf(name: string): string {
  return PLAIN.test(name) ? name : hashedToken(name);
}

export function hashedToken(name: string): string {
  return `=${createHash("sha256").update(name).digest("hex").slice(0, 32)}`;
}

/** Each takes tokens or wildcards. The cluster always comes first. */
export const subjects = {
  observations: (cluster: string, producer: string): string => `${ROOT}.observations.${cluster}.${producer}`,
  /** In the observation log, under a token that no producer has. */
  judged: (cluster: string): string => `${ROOT}.observations.${cluster}.=judged`,
  findings: (cluster: string): string => `${ROOT}.findings.${cluster}`,
  toProducer: (cluster: string, producer: string): string => `${ROOT}.to-producer.${cluster}.${producer}`,
  toReconciler: (cluster: string): string => `${ROOT}.to-reconciler.${cluster}`,
  lease: (name: string, role: string): string => `${ROOT}.leases.${name}.${role}`,
  deadLetters: (source: string): string => `${ROOT}.dead-letters.${source}`,
  agentInbox: (cluster: string): string => `${ROOT}.inbox.${cluster}`,
};

/** The cluster's token in any of these subjects. */
export function partitionOf(subject: string): string {
  return subject.split(".")[2] ?? "";
}
