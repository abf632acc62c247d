import { randomBytes } from "node:crypto";
import type { Finding } from "@driftline/model";
import { eventually } from "@driftline/testkit";
import { describe, expect, it, type TestContext, vi } from "vitest";
import { SERVERS, startRig, storedIn } from "../test/rig.ts";
import type { Bus } from "./bus.ts";
import { onReconcilerRequest } from "./control.ts";
import { RefusedError } from "./errors.ts";
import { FindingsConsumer } from "./findings-consumer.ts";
import { type FindingsBatch, FindingsReader } from "./findings-reader.ts";
import { FencedError, FindingsWriter } from "./findings-writer.ts";
import type { Mark } from "./frame.ts";
import { NO_PRESSURE } from "./retention.ts";
import { STREAMS } from "./streams.ts";
import { subjects } from "./subjects.ts";
import { type Stored, Tail } from "./tail.ts";

const named = (...names: string[]): Finding[] => names.map((name) => ({ kind: "application-removed", at: 1, name }));
const upTo = (sequence: number) => [{ producer: "live", epoch: 1, sequence, silentMs: 0 }];

async function write(bus: Bus) {
  const writer = await FindingsWriter.open(bus, "c", new AbortController().signal);
  writer.beginEpoch();
  return writer;
}

/** A store that holds the reader to its side of the contract. */
class Store {
  names: string[] = [];
  stored = new Map<string, Mark>();
  outages = 0;

  marks = async () => new Map(this.stored);
  isPoison = (error: unknown) => error instanceof RangeError;
  apply = async (batches: readonly FindingsBatch[]) => {
    if (this.outages-- > 0) throw new Error("away");
    const [marks, names] = [new Map(this.stored), [...this.names]];
    for (const { cluster, epoch, sequence, after, lost, findings } of batches) {
      expect(after).toEqual(marks.get(cluster));
      marks.set(cluster, { epoch, sequence });
      if (lost) names.push("(loss)");
      names.push(...findings.map((finding) => ("name" in finding ? finding.name : "")));
    }
    if (names.includes("poison")) throw new RangeError("poison");
    [this.stored, this.names] = [marks, names];
  };

  consume({ onTestFinished }: TestContext, bus: Bus) {
    const consumer = new FindingsConsumer(bus, this);
    onTestFinished(() => consumer.stop());
    return consumer;
  }
}

describe.concurrent.each(SERVERS)("the findings log on NATS $name", ({ program }) => {
  it("hands the checkpoint to a successor, and fences the predecessor", async (test) => {
    const bus = await (await startRig(test, { program })).ready();
    const first = await write(bus);
    expect(await first.wasLost()).toBe(false);
    await first.add(named("a")).publish("c", upTo(4));
    const second = await write(bus);
    expect(second.inherited).toMatchObject({ cluster: "c", checkpoint: upTo(4) });
    expect(second.epoch).toBeGreaterThan(first.epoch);
    await second.publish("c", upTo(4));
    await expect(first.add(named("b")).publish("c", upTo(5))).rejects.toThrow(FencedError);
  });

  it("stores findings once when a cluster says that their own earlier try is under way", async (test) => {
    const bus = await (await startRig(test, { program })).ready();
    const writer = await write(bus);
    const [append, busy] = [bus.append.bind(bus), new RefusedError("wrong last sequence", 10164)];
    vi.spyOn(bus, "append")
      .mockRejectedValueOnce(busy)
      .mockImplementationOnce((...request) => append(...request).then(() => Promise.reject(busy)));
    await writer.add(named("a")).publish("c", upTo(1));
    expect(await storedIn(bus, STREAMS.findings)).toBe(1);
  });

  it("fits the streams to an account that limits the size of each", async (test) => {
    const config = `accounts { A { jetstream { disk_max_stream_bytes: 100MB }, users: [{user: a, password: a}] } }
      no_auth_user: a`;
    const bus = await (await startRig(test, { program, config })).ready();
    expect((await bus.link().manager.streams.info(STREAMS.observations)).config.max_bytes).toBe(64 * 2 ** 20);
  });

  it("applies each finding once, through an outage of the store and a change of reader", async (test) => {
    const rig = await startRig(test, { program });
    const [bus, other, store] = [await rig.ready(), rig.open(), new Store()];
    store.outages = 2;
    const [leader, writer] = [store.consume(test, bus), await write(bus)];
    await writer.add(named("a", "b")).publish("c", upTo(1));
    await eventually(() => expect(store.names).toEqual(["a", "b"]));
    store.consume(test, other);
    await leader.stop();
    await writer.add(named("c")).publish("c", upTo(2));
    await eventually(() => expect(store.names).toEqual(["a", "b", "c"]));
  });

  it("sets aside the one finding that can't be stored", async (test) => {
    const [bus, store] = [await (await startRig(test, { program })).ready(), new Store()];
    const writer = await write(bus);
    await writer.add(named("a")).publish("c", upTo(1));
    await writer.add(named("b", "c", "poison", "d", "e")).publish("c", upTo(2));
    store.consume(test, bus);
    await eventually(() => expect(store.names).toEqual(["a", "b", "c", "d", "e"]));
    expect(await storedIn(bus, STREAMS.deadLetters)).toBe(1);
  });

  it("stops at a hole, and keeps asking for a restatement until one comes", async (test) => {
    const [bus, store] = [await (await startRig(test, { program })).ready(), new Store()];
    const writer = await write(bus);
    for (const name of ["a", "lost", "b"]) await writer.add(named(name)).publish("c", upTo(1));
    await bus.link().manager.streams.deleteMessage(STREAMS.findings, 2);
    store.consume(test, bus);
    const requests: unknown[] = [];
    onReconcilerRequest(bus, "*", (request) => requests.push(request));
    await eventually(() => expect(requests[1]).toEqual({ kind: "restate", cluster: "c", after: writer.epoch }));
    writer.beginEpoch();
    await writer.add(named("whole")).publish("c", upTo(1));
    await eventually(() => expect(store.names).toEqual(["a", "(loss)", "whole"]));
  });

  it("keeps the parts of a body that is half read, for the reader that takes over", async (test) => {
    const [bus, store] = [await (await startRig(test, { program })).ready(), new Store()];
    const [writer, long] = [await write(bus), randomBytes(700_000).toString("base64")];
    // New masks make a purge due at once.
    await writer.add([{ kind: "masks", at: 1, masks: {} }]).publish("c", upTo(1));
    await writer.add(named(long)).publish("c", upTo(2));
    const [tail, messages] = [new Tail(bus, STREAMS.findings, subjects.findings("c"), test.signal), [] as Stored[]];
    while (messages.length < 4) messages.push(...(await tail.read(100)));
    tail.close();
    const reader = new FindingsReader(bus, store, new Set(["c"]), new Map());
    await reader.take(messages.slice(0, 3));
    await eventually(async () => {
      await reader.upkeep(false, NO_PRESSURE);
      expect(await storedIn(bus, STREAMS.findings)).toBeLessThan(4);
    });
    expect(await storedIn(bus, STREAMS.findings)).toBe(3);
    store.consume(test, bus);
    await eventually(() => store.names.at(-1) === long);
  });

  it("passes more than it can hold, and keeps the checkpoint when it purges", async (test) => {
    const [bus, store] = [await (await startRig(test, { program })).ready({ maxBytes: 1 << 20 }), new Store()];
    store.consume(test, bus);
    const names = Array.from({ length: 3 }, () => randomBytes(500_000).toString("base64"));
    await (await write(bus)).add(named(...names)).publish("c", upTo(9));
    await eventually(() => store.names.join() === names.join());
    expect((await write(bus)).inherited?.checkpoint).toEqual(upTo(9));
  });
});
