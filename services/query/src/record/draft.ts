import type { AuditedWrite, EventBody, Snapshot } from "@driftline/model";
import type { Digest } from "./digest.ts";
import type { Entry, Statement } from "./entry.ts";

export type DraftedEvent = EventBody & { readonly at: number };

/**
 * What some findings add to one cluster's record. Its digest moves on as they are drafted, so a draft that is not
 * stored leaves a digest that must be thrown away.
 */
export class Draft {
  readonly digest: Digest;
  readonly entries: Entry[] = [];
  readonly snapshots: Snapshot[] = [];
  readonly events: DraftedEvent[] = [];
  readonly auditedWrites: AuditedWrite[] = [];

  constructor(digest: Digest) {
    this.digest = digest;
  }

  get at(): number {
    return this.digest.at;
  }

  /** An episode or a gap takes its id from the entry that opens it. */
  get nextId(): number {
    return this.digest.lastId + 1;
  }

  append(subject: string, statement: Statement, body?: string): number {
    const id = ++this.digest.lastId;
    this.entries.push({ id, subject, at: this.at, statement, body });
    return id;
  }

  announce(event: EventBody): void {
    this.events.push({ ...event, at: this.at });
  }
}
