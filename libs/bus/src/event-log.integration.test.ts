import { eventually, startNats, startNatsCluster } from "@driftline/testkit";
import { describe, expect, it, vi } from "vitest";
import { SERVERS, startRig } from "../test/rig.ts";
import { appendEvents } from "./event-log.ts";
import { ensureStreams, STREAMS } from "./streams.ts";

const events = (...ids) => ids.map((id) => ({ subject: "driftline.sync.c", id, data: Buffer.from(id) }));

describe.each(SERVERS)("on NATS $name", ({ program }) => {
  async function open(test, replicas = 1) {
    const { ready } = await startRig(test, { program }, replicas === 1 ? startNats : startNatsCluster);
    const bus = await ready({ replicas });
    const { manager } = bus.link();
    const stored = async () => {
      const { state } = await manager.streams.info(STREAMS.events);
      const sequences = Array.from({ length: state.last_seq }, (_, at) => at + 1);
      const messages = await Promise.all(sequences.map((seq) => manager.streams.getMessage(STREAMS.events, { seq })));
      return messages.map((message) => message.string()).join("");
    };
    return { bus, stored, append: (page) => appendEvents(bus, page) };
  }

  it("stores each event once and in order", async (test) => {
    const { append, stored } = await open(test);
    await append(events("a", "b"));
    await append(events("a", "b", "c"));
    await append(events("d", "e", "f"));
    expect(await stored()).toBe("abcdef");
  });

  it("gives a stream that an earlier release made the subjects of new events", async (test) => {
    const { bus, append, stored } = await open(test);
    const { manager } = bus.link();
    await append(events("a"));
    await manager.streams.update(STREAMS.events, { subjects: ["driftline.sync.>"] });
    await ensureStreams(manager, {});
    await append([{ subject: "driftline.deploy.c.shop", id: "b", data: Buffer.from("b") }]);
    expect(await stored()).toBe("ab");
  });

  it.for([1, 3])("lets no event overtake one that was lost on its way, with %i replicas", async (replicas, test) => {
    const { bus, append, stored } = await open(test, replicas);
    await append(events("a"));
    const { connection } = bus.link();
    const publish = connection.publish.bind(connection);
    const losing = vi.spyOn(connection, "publish").mockImplementation((subject, data, options) => {
      if (String(data) !== "d") publish(subject, data, options);
    });
    const page = events("b", "c", "d", "e", "f");
    await expect(append(page)).rejects.toThrow();
    losing.mockRestore();
    await eventually(() => append(page));
    expect(await stored()).toBe("abcdef");
  });

  it("notices when another program's message takes the place of an event", async (test) => {
    const { bus, append, stored } = await open(test);
    const { connection } = bus.link();
    const publish = connection.publish.bind(connection);
    const intruding = vi.spyOn(connection, "publish").mockImplementation((subject, data, options) => {
      if (String(data) === "b") publish(subject, "-");
      publish(subject, data, options);
    });
    const page = events("a", "b", "c", "d");
    await expect(append(page)).rejects.toThrow();
    intruding.mockRestore();
    await append(page);
    expect(await stored()).toBe("a-bcd");
  });

  it("loses no event to another program's message", async (test) => {
    const { bus, append, stored } = await open(test);
    await append(events("a"));
    await bus.append("driftline.sync.c", Buffer.from("-"));
    await append(events("a", "b", "c"));
    expect(await stored()).toBe("a-bc");
  });
});
