import { gauge, Wakeup } from "@driftline/service";
import { AckPolicy, createInbox, DeliverPolicy, type Msg, nanos } from "nats";
import type { Bus } from "./bus.ts";
import { MAX_MESSAGE_BYTES } from "./streams.ts";

export interface Stored {
  readonly subject: string;
  readonly sequence: number;
  readonly storedAt: number;
  readonly data: Uint8Array;
  readonly hasHeaders: boolean;
}

/** The stream is not the one that was being read, so sequences mean nothing any more. */
export class LogLostError extends Error {}

const PULL_MESSAGES = 500;
const PULL_BYTES = 2 * MAX_MESSAGE_BYTES;
const PULL_EXPIRY_MS = 2_000;
const PULL_OVERDUE_MS = PULL_EXPIRY_MS + 2_000;
const CONSUMER_IDLE_MS = 30_000;
const STATUS = { expired: 408, conflict: 409 };

/**
 * Reads a stream in order from its start, with no gap or repeat, and holds a bounded amount. Nothing is acknowledged:
 * each reader keeps its place with what it writes. The consumer is a throwaway, replaced at any doubt.
 *
 * The client's ordered consumer does not notice a stream that was wiped, nor say when there is nothing left to read.
 */
export class Tail {
  readonly #bus: Bus;
  readonly #stream: string;
  readonly #filter: string;
  readonly #signal: AbortSignal;
  readonly #wakeup = new Wakeup();
  readonly #cleanups: (() => void)[];
  #consumer: { readonly name: string; readonly inbox: string; readonly stopListening: () => void } | undefined;
  #broken = true;
  #created: string | undefined;
  readonly #received: Stored[] = [];
  #lastSequence = 0;
  #delivered = 0;
  #pending = 0;
  #drained = false;
  #stillToPull = 0;
  #heardAt = 0;

  constructor(bus: Bus, stream: string, filter: string, signal: AbortSignal) {
    this.#bus = bus;
    this.#stream = stream;
    this.#filter = filter;
    this.#signal = signal;
    const wake = (): void => this.#wakeup.notify();
    signal.addEventListener("abort", wake);
    this.#cleanups = [bus.onConnect(() => this.#break()), () => signal.removeEventListener("abort", wake)];
  }

  /** Whether all that the stream holds has been handed out, as far as the server has said. */
  get caughtUp(): boolean {
    return this.#drained && this.#received.length === 0 && !this.#broken && this.#bus.connected;
  }

  /** How many messages the server has that it has not sent, as far as it has said. */
  get pending(): number {
    return this.#pending;
  }

  /** All that has come since the last call. Waits for news up to about `waitMs`, and may return nothing. */
  async read(waitMs: number): Promise<Stored[]> {
    this.#signal.throwIfAborted();
    if (this.#received.length === 0) {
      if (this.#stillToPull > 0 && performance.now() - this.#heardAt > PULL_OVERDUE_MS) this.#broken = true;
      if (this.#broken) await this.#reopen();
      this.#pull();
      if (this.#received.length === 0) await this.#wakeup.wait(this.#broken ? Math.min(waitMs, 100) : waitMs);
    }
    const received = this.#received.splice(0);
    this.#pull();
    return received;
  }

  close(): void {
    for (const cleanup of this.#cleanups) cleanup();
    this.#dropConsumer();
    this.#count(0);
  }

  async #reopen(): Promise<void> {
    this.#dropConsumer();
    try {
      const { manager } = this.#bus.link();
      const { created, state } = await manager.streams.info(this.#stream);
      if (created !== (this.#created ?? created) || state.last_seq < this.#lastSequence) {
        throw new LogLostError(`the stream ${this.#stream} was lost and made again`);
      }
      this.#created = created;
      const { name, num_pending } = await manager.consumers.add(this.#stream, {
        filter_subject: this.#filter,
        deliver_policy: DeliverPolicy.StartSequence,
        opt_start_seq: this.#lastSequence + 1,
        ack_policy: AckPolicy.None,
        inactive_threshold: nanos(CONSUMER_IDLE_MS),
        mem_storage: true,
        num_replicas: 1,
      });
      const inbox = createInbox(this.#bus.inboxPrefix);
      this.#consumer = { name, inbox, stopListening: this.#bus.listen(inbox, (message) => this.#receive(message)) };
      this.#broken = false;
      this.#delivered = 0;
      this.#stillToPull = 0;
      this.#count(num_pending);
      if (this.#drained) this.#wakeup.notify();
    } catch (error) {
      if (error instanceof LogLostError) throw error;
      this.#bus.failed(`reading ${this.#stream}`, error, this.#created === undefined);
    }
  }

  #dropConsumer(): void {
    if (this.#consumer === undefined) return;
    this.#consumer.stopListening();
    // If this is not heard, the server drops the consumer once it has been idle.
    if (this.#bus.connected)
      this.#bus
        .link()
        .manager.consumers.delete(this.#stream, this.#consumer.name)
        .catch(() => {});
    this.#consumer = undefined;
  }

  #pull(): void {
    if (this.#broken || this.#stillToPull > 0 || this.#consumer === undefined || !this.#bus.connected) return;
    const request = { batch: PULL_MESSAGES, max_bytes: PULL_BYTES, expires: nanos(PULL_EXPIRY_MS) };
    const subject = `$JS.API.CONSUMER.MSG.NEXT.${this.#stream}.${this.#consumer.name}`;
    this.#bus.link().connection.publish(subject, JSON.stringify(request), { reply: this.#consumer.inbox });
    this.#stillToPull = PULL_MESSAGES;
    this.#heardAt = performance.now();
  }

  #receive(message: Msg): void {
    if (this.#broken) return;
    this.#heardAt = performance.now();
    if (message.reply) this.#receiveStored(message, message.reply);
    else this.#receiveStatus(message.headers?.code, message.headers?.description ?? "");
    this.#wakeup.notify();
  }

  #receiveStored({ subject, data, headers }: Msg, reply: string): void {
    // $JS.ACK.<stream>.<consumer>.<deliveries>.<sequence>.<delivered>.<time>.<pending>, or with a domain and an account.
    const tokens = reply.split(".");
    const [sequence = 0, delivered, nanoseconds = 0, pending = 0] = tokens.slice(tokens.length > 9 ? 7 : 5).map(Number);
    if (delivered !== ++this.#delivered) {
      this.#break();
      return;
    }
    this.#stillToPull--;
    this.#count(pending);
    if (sequence <= this.#lastSequence) return;
    this.#lastSequence = sequence;
    const storedAt = Math.floor(nanoseconds / 1e6);
    this.#received.push({ subject, sequence, storedAt, data, hasHeaders: headers !== undefined });
  }

  #receiveStatus(code: number | undefined, description: string): void {
    // On 2.9 the count of pending messages can stick above 0. A pull that ran out unfilled settles it.
    if (code === STATUS.expired) this.#count(0);
    else if (code !== STATUS.conflict || !/MaxBytes|Batch Completed/i.test(description)) this.#break();
    this.#stillToPull = 0;
  }

  #count(pending: number): void {
    this.#drained = pending === 0;
    if (pending === this.#pending) return;
    gauge(this.#bus.registry, {
      name: "driftline_consumer_lag_messages",
      help: "Messages that are stored and not yet read by this process.",
      labelNames: ["stream"],
    }).inc({ stream: this.#stream }, pending - this.#pending);
    this.#pending = pending;
  }

  #break(): void {
    this.#broken = true;
    this.#wakeup.notify();
  }
}
