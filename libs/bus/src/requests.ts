import { createInbox, ErrorCode, type Msg, type MsgHdrs, type NatsConnection, NatsError } from "nats";

export const REQUEST_TIMEOUT_MS = 3_000;
const NO_RESPONDERS = 503;

/**
 * Requests and their replies on one connection. The client's own `request` builds an error with a stack for every
 * reply, which costs more than the rest of a publication, and waits out its timeout when the connection is lost.
 */
export class Requests {
  readonly #connection: NatsConnection;
  readonly #inbox: string;
  readonly #pending = new Map<string, (outcome: Msg | Error) => void>();
  #count = 0;

  constructor(connection: NatsConnection, inboxPrefix: string) {
    this.#connection = connection;
    this.#inbox = createInbox(inboxPrefix);
    connection.subscribe(`${this.#inbox}.*`, {
      callback: (error, reply) => {
        if (error) return this.failAll(error);
        const unheard = reply.headers?.code === NO_RESPONDERS;
        this.#pending.get(reply.subject)?.(unheard ? NatsError.errorForCode(ErrorCode.NoResponders) : reply);
      },
    });
  }

  send(subject: string, data?: Uint8Array, headers?: MsgHdrs): Promise<Msg> {
    return new Promise((resolve, reject) => {
      const reply = `${this.#inbox}.${++this.#count}`;
      this.#connection.publish(subject, data, { reply, headers });
      const timer = setTimeout(() => settle(new Error(`no answer to ${subject}`)), REQUEST_TIMEOUT_MS);
      const settle = (outcome: Msg | Error): void => {
        clearTimeout(timer);
        this.#pending.delete(reply);
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      };
      this.#pending.set(reply, settle);
    });
  }

  failAll(error: Error): void {
    for (const settle of this.#pending.values()) settle(error);
  }
}
