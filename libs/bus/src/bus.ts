import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { type Logger, type Registry, retry, sleep } from "@driftline/service";
import {
  type ConnectionOptions,
  connect,
  Events,
  headers,
  type JetStreamManager,
  type Msg,
  type MsgHdrs,
  type NatsConnection,
  type Subscription,
} from "nats";
import { describeNatsError, isStreamMissing, RefusedError } from "./errors.ts";
import { Gathering } from "./gathering.ts";
import { REQUEST_TIMEOUT_MS, Requests } from "./requests.ts";
import { connectionOptions, type NatsSettings } from "./settings.ts";
import { ensureStreams, MAX_MESSAGE_BYTES } from "./streams.ts";
import { subjects, tokenOf } from "./subjects.ts";

export interface BusOptions {
  readonly settings: NatsSettings;
  readonly logger: Logger;
  readonly registry: Registry;
  /** The reconciler and query create the streams. A collector waits for them, and so needs no right to. */
  readonly role: "collector" | "reconciler" | "query";
  /** For a collector of one cluster: replies come to that cluster's inbox, the only one that an agent may read. */
  readonly agentOf?: string;
}

export interface Link {
  readonly connection: NatsConnection;
  readonly manager: JetStreamManager;
  readonly requests: Requests;
}

export interface Expectations {
  /** Store it only if this is the sequence of the subject's last message; 0 if there is none. */
  readonly lastSequence?: number;
  /** Store it only if this is the `id` of the stream's last message. */
  readonly previousId?: string;
  /** JetStream drops a repeat of this id. */
  readonly id?: string;
}

interface Receipt {
  readonly sequence: number;
  readonly isRepeat: boolean;
}

interface PublishAnswer {
  readonly seq: number;
  readonly duplicate?: boolean;
  readonly error?: { readonly description: string; readonly err_code?: number };
}

interface Listener {
  readonly subject: string;
  readonly onMessage: (message: Msg) => void;
  subscription?: Subscription;
}

/** Start-up in any order fails a few times as a matter of course. */
const QUIET_FAILURES = 5;
const COMPLAINT_INTERVAL_MS = 30_000;

/**
 * One service's connection to NATS. It connects in the background, and again for as long as it is open. Its operations
 * fail at once while it is not connected; `persist` repeats one until it works.
 */
export class Bus {
  readonly logger: Logger;
  readonly registry: Registry;
  /** Names this process in leases, and outlives it if the settings give one. */
  readonly holder: string;
  readonly inboxPrefix: string;
  readonly gathering = new Gathering();
  readonly #options: BusOptions;
  readonly #closing = new AbortController();
  readonly #listeners = new Set<Listener>();
  readonly #connectListeners = new Set<() => void>();
  readonly #complaints = new Map<string, number>();
  readonly #running: Promise<void>;
  #link: Link | undefined;
  #online = false;
  #ensuring: Promise<void> | undefined;

  /** Throws if the settings are malformed. */
  constructor(options: BusOptions) {
    this.#options = options;
    this.logger = options.logger;
    this.registry = options.registry;
    this.holder = options.settings.holder ?? randomUUID();
    this.inboxPrefix =
      options.agentOf === undefined
        ? (options.settings.inboxPrefix ?? "_INBOX")
        : subjects.agentInbox(tokenOf(options.agentOf));
    setMaxListeners(0, this.#closing.signal);
    this.#running = this.#stayConnected(connectionOptions(options.settings));
  }

  get connected(): boolean {
    return this.#online;
  }

  /** The largest message that the server and both logs take, headers and all. */
  get maxMessageBytes(): number {
    return Math.min(this.#link?.connection.info?.max_payload ?? MAX_MESSAGE_BYTES, MAX_MESSAGE_BYTES);
  }

  link(): Link {
    if (!this.#online || this.#link === undefined) throw new Error("not connected to NATS");
    return this.#link;
  }

  /** Calls back at each connection until the function that it returns is called. */
  onConnect(listener: () => void): () => void {
    this.#connectListeners.add(listener);
    return () => this.#connectListeners.delete(listener);
  }

  /** Subscribes, across connections, until the function that it returns is called. */
  listen(subject: string, onMessage: (message: Msg) => void): () => void {
    const listener: Listener = { subject, onMessage };
    this.#listeners.add(listener);
    if (this.#link !== undefined) this.#subscribe(this.#link.connection, listener);
    return () => {
      this.#listeners.delete(listener);
      listener.subscription?.unsubscribe();
    };
  }

  /** Sends to whoever listens now, if anyone. */
  tell(subject: string, text: string): void {
    if (this.#online && Buffer.byteLength(text) <= this.maxMessageBytes) this.#link?.connection.publish(subject, text);
  }

  /** Resolves with the message's sequence once its stream has stored it. */
  async append(subject: string, data: Uint8Array, expectations: Expectations = {}): Promise<number> {
    return (await this.store(subject, data, expectations)).sequence;
  }

  /** As `append`, and tells whether the stream already had a message with that `id`. */
  async store(subject: string, data: Uint8Array, expectations: Expectations): Promise<Receipt> {
    const reply = await this.link().requests.send(subject, data, headersOf(expectations));
    const { seq, duplicate = false, error } = reply.json<PublishAnswer>();
    if (error !== undefined) throw new RefusedError(error.description, error.err_code);
    return { sequence: seq, isRepeat: duplicate };
  }

  /** As `append`, but it does not learn whether the message was stored. */
  appendUnanswered(subject: string, data: Uint8Array, expectations: Expectations): void {
    this.link().connection.publish(subject, data, { headers: headersOf(expectations) });
  }

  /** A replica may answer with an older message, so rely on it only through `Expectations.lastSequence`. */
  async last(stream: string, subject: string): Promise<{ sequence: number; data: Uint8Array } | undefined> {
    const reply = await this.link().requests.send(`$JS.API.DIRECT.GET.${stream}.${subject}`);
    if (reply.headers?.code === 404) return undefined;
    if (reply.headers?.hasError) throw new Error(`reading ${stream}: ${reply.headers.status}`);
    return { sequence: Number(reply.headers?.get("Nats-Sequence")), data: reply.data };
  }

  /** Repeats the operation until it works, or the signal is aborted. `doing` names it in the log. */
  persist<Result>(doing: string, signal: AbortSignal, operation: () => Promise<Result>): Promise<Result> {
    return retry(operation, {
      signal,
      initialMs: 10,
      maxMs: 500,
      onError: (error, attempt) => {
        this.#closing.signal.throwIfAborted();
        this.failed(doing, error, attempt <= QUIET_FAILURES);
      },
    });
  }

  /** Logs a failure, at most now and then, and brings back the streams if it shows that they are gone. */
  failed(doing: string, error: unknown, quietly = false): void {
    if (!this.#online) return;
    if (isStreamMissing(error)) this.#ensureStreams();
    if (!quietly) this.#complain(doing, error);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#online = false;
    await this.#link?.connection.close();
    await this.#running;
  }

  #complain(doing: string, error: unknown): void {
    const now = performance.now();
    if (now - (this.#complaints.get(doing) ?? -Infinity) < COMPLAINT_INTERVAL_MS) return;
    this.#complaints.set(doing, now);
    this.logger.warn({ cause: describeNatsError(error) }, `${doing} failed; trying again`);
  }

  /** The client reconnects by itself, but gives up on some errors, such as expired credentials. */
  async #stayConnected(options: ConnectionOptions): Promise<void> {
    const { signal } = this.#closing;
    for (let attempt = 0; !signal.aborted; attempt++) {
      try {
        const connection = await connect({
          ...options,
          name: `driftline ${this.#options.role}`,
          inboxPrefix: this.inboxPrefix,
          timeout: 5_000,
          maxReconnectAttempts: -1,
          reconnectTimeWait: 250,
          pingInterval: 3_000,
          noAsyncTraces: true,
        });
        attempt = 0;
        await this.#use(connection);
      } catch (error) {
        if (attempt >= QUIET_FAILURES) this.#complain(`connecting to NATS at ${options.servers}`, error);
      }
      await sleep(Math.min(20 * 2 ** attempt, 1_000), signal);
    }
  }

  async #use(connection: NatsConnection): Promise<void> {
    const manager = await connection.jetstreamManager({ checkAPI: false, timeout: REQUEST_TIMEOUT_MS });
    if (this.#closing.signal.aborted) return connection.close();
    this.#link = { connection, manager, requests: new Requests(connection, this.inboxPrefix) };
    for (const listener of this.#listeners) this.#subscribe(connection, listener);
    this.#cameOnline();
    void this.#followStatus(connection);
    const cause = await connection.closed();
    this.#wentOffline();
    this.#link = undefined;
    if (cause) this.#complain("the connection to NATS", cause);
  }

  async #followStatus(connection: NatsConnection): Promise<void> {
    for await (const { type, data, permissionContext } of connection.status()) {
      if (type === Events.Reconnect) {
        this.logger.info("connected to NATS again");
        this.#cameOnline();
      } else if (type === Events.Disconnect) {
        this.logger.warn("lost the connection to NATS");
        this.#wentOffline();
      } else if (type === Events.Error) {
        this.#complain("a NATS operation", [data, permissionContext?.subject].join(" "));
      }
    }
  }

  #cameOnline(): void {
    this.#online = true;
    this.#ensureStreams();
    for (const listener of this.#connectListeners) listener();
  }

  #wentOffline(): void {
    this.#online = false;
    this.#link?.requests.failAll(new Error("the connection to NATS was lost"));
  }

  #subscribe(connection: NatsConnection, listener: Listener): void {
    if (connection.isClosed()) return;
    listener.subscription = connection.subscribe(listener.subject, {
      callback: (error, message) => (error ? this.#complain("subscribing", error) : listener.onMessage(message)),
    });
  }

  #ensureStreams(): void {
    const { role, settings } = this.#options;
    if (role === "collector") return;
    this.#ensuring ??= this.persist("creating the streams", this.#closing.signal, () =>
      ensureStreams(this.link().manager, settings),
    )
      // It rejects only once the bus is closed.
      .catch(() => {})
      .finally(() => {
        this.#ensuring = undefined;
      });
  }
}

function headersOf({ lastSequence, previousId, id }: Expectations): MsgHdrs | undefined {
  const fields = (lastSequence ?? previousId ?? id) === undefined ? undefined : headers();
  if (lastSequence !== undefined) fields?.append("Nats-Expected-Last-Subject-Sequence", String(lastSequence));
  if (previousId !== undefined) fields?.append("Nats-Expected-Last-Msg-Id", previousId);
  if (id !== undefined) fields?.append("Nats-Msg-Id", id);
  return fields;
}
