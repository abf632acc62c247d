import { type Bus, ObservationWriter } from "@driftline/bus";
import {
  type Fact,
  HEARTBEAT_INTERVAL_MS,
  type KubeObject,
  LIVE_PRODUCER,
  refOf,
  splitApiVersion,
} from "@driftline/model";
import { loadBuiltIn } from "@driftline/schema";
import type { Seen } from "./objects.ts";

const builtIn = await loadBuiltIn();

/** What a cluster holds, asked anew for each epoch. */
export interface Contents {
  applications(): Iterable<{ readonly name: string; readonly desired: readonly KubeObject[] }>;
  objects(): Iterable<Seen>;
}

/** Stands where a cluster's collector would, and publishes generated observations to the real log. */
export class Feed {
  /** How often its live log has been restated. */
  restatements = 0;
  readonly #contents: Contents;
  readonly #live: ObservationWriter;
  readonly #definer: ObservationWriter;
  readonly #heartbeat: NodeJS.Timeout;
  #started = false;

  constructor(bus: Bus, cluster: string, contents: Contents, restateAfter?: number) {
    this.#contents = contents;
    const writer = (producer: string, facts: () => Iterable<Fact>): ObservationWriter => {
      const opened: ObservationWriter = new ObservationWriter(bus, {
        cluster,
        producer,
        restateAfter,
        onRelist: () => void state(opened, facts()),
        onRestate: () => {
          this.restatements += Number(producer === LIVE_PRODUCER);
          void state(opened, facts(), "repeat");
        },
      });
      return opened;
    };
    this.#live = writer(LIVE_PRODUCER, () => this.#liveFacts());
    this.#definer = writer("config:bench", () => this.#applicationFacts());
    this.#heartbeat = setInterval(() => {
      if (this.#started) for (const log of [this.#live, this.#definer]) log.emit({ kind: "heartbeat", at: Date.now() });
    }, HEARTBEAT_INTERVAL_MS);
  }

  async start(): Promise<void> {
    await Promise.all([state(this.#definer, this.#applicationFacts()), state(this.#live, this.#liveFacts())]);
    this.#started = true;
    await Promise.all([this.#live.flush(), this.#definer.flush()]);
  }

  see(seen: Seen): Promise<void> {
    this.#live.emit({ kind: "object-seen", ...seen, at: Date.now() });
    return this.#live.room();
  }

  lose(object: KubeObject): Promise<void> {
    const { version } = splitApiVersion(object.apiVersion);
    this.#live.emit({ kind: "object-gone", resource: refOf(object), version, at: Date.now() });
    return this.#live.room();
  }

  async close(): Promise<void> {
    clearInterval(this.#heartbeat);
    await Promise.all([this.#live.close(), this.#definer.close()]);
  }

  *#liveFacts(): Iterable<Fact> {
    yield { kind: "kinds-discovered", kinds: builtIn.kinds, failedGroups: [] };
    for (const document of builtIn.documents) yield { kind: "schema", document };
    for (const seen of this.#contents.objects()) yield { kind: "object-seen", ...seen };
    for (const { group, kind, versions } of builtIn.kinds)
      yield { kind: "kind-listed", type: { group, kind, version: versions[0] ?? "" } };
  }

  *#applicationFacts(): Iterable<Fact> {
    for (const { name, desired } of this.#contents.applications()) {
      yield {
        kind: "application-defined",
        definition: { name, namespace: name, origin: "config", source: "generated", rules: {} },
        desired: { kind: "rendered", revision: "1", objects: desired.map((object) => ({ object })) },
      };
    }
  }
}

async function state(log: ObservationWriter, facts: Iterable<Fact>, how: "emit" | "repeat" = "emit"): Promise<void> {
  log[how]({ kind: "epoch-began", at: Date.now() });
  for (const fact of facts) {
    log[how]({ ...fact, at: Date.now() });
    await log.room();
  }
  log[how]({ kind: "epoch-complete", at: Date.now() });
}
