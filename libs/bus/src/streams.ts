import { DiscardPolicy, type JetStreamManager, nanos, StorageType, type StreamConfig } from "nats";
import { API_ERRORS, apiErrorCode } from "./errors.ts";
import type { NatsSettings } from "./settings.ts";
import { subjects } from "./subjects.ts";

export const STREAMS = {
  observations: "DRIFTLINE_OBSERVATIONS",
  findings: "DRIFTLINE_FINDINGS",
  leases: "DRIFTLINE_LEASES",
  deadLetters: "DRIFTLINE_DEAD_LETTERS",
  events: "DRIFTLINE_EVENTS",
} as const;

const MIB = 1024 * 1024;
const WEEK_MS = 7 * 24 * 3_600_000;
const DEFAULT_MAX_BYTES = 4096 * MIB;
const SMALLEST_FALLBACK_BYTES = 16 * MIB;

/** No message in either log is larger, so a reader can bound what it asks for. */
export const MAX_MESSAGE_BYTES = 256 * 1024;
export const LEASE_TTL_MS = 8_000;

type Definition = Partial<StreamConfig> & Pick<StreamConfig, "name" | "max_bytes">;

function definitions(maxBytes: number): Definition[] {
  const share = (divisor: number): number => Math.max(Math.floor(maxBytes / divisor), 4 * MAX_MESSAGE_BYTES);
  // A full log refuses what is new: its writer waits, and nothing unread is dropped.
  const log = { discard: DiscardPolicy.New, max_msg_size: MAX_MESSAGE_BYTES };
  const recent = { discard: DiscardPolicy.Old, max_age: nanos(WEEK_MS) };
  return [
    {
      name: STREAMS.leases,
      subjects: [subjects.lease("*", "*")],
      max_bytes: 4 * MIB,
      max_msg_size: 1024,
      max_msgs_per_subject: 1,
      max_age: nanos(LEASE_TTL_MS),
      allow_direct: true,
    },
    { name: STREAMS.deadLetters, subjects: [subjects.deadLetters("*")], max_bytes: share(128), ...recent },
    {
      name: STREAMS.events,
      subjects: ["driftline.sync.>", "driftline.drift.>", "driftline.cluster.>", "driftline.application.>"],
      max_bytes: share(8),
      ...recent,
    },
    { name: STREAMS.findings, subjects: [subjects.findings("*")], max_bytes: share(4), allow_direct: true, ...log },
    { name: STREAMS.observations, subjects: [subjects.observations("*", "*")], max_bytes: share(1), ...log },
  ];
}

/** Creates the streams that are missing. One that exists keeps its limits, unless the settings name others. */
export async function ensureStreams(manager: JetStreamManager, { maxBytes, replicas }: NatsSettings): Promise<void> {
  for (const definition of definitions(maxBytes ?? DEFAULT_MAX_BYTES)) {
    const existing = await manager.streams.info(definition.name).catch((error: unknown) => {
      if (apiErrorCode(error) !== API_ERRORS.streamNotFound) throw error;
    });
    if (existing === undefined) {
      await create(manager, { ...definition, storage: StorageType.File, num_replicas: replicas ?? 1 }, !maxBytes);
      continue;
    }
    const { max_bytes, num_replicas } = existing.config;
    const wanted = { max_bytes: maxBytes ? definition.max_bytes : max_bytes, num_replicas: replicas ?? num_replicas };
    if (wanted.max_bytes !== max_bytes || wanted.num_replicas !== num_replicas) {
      await manager.streams.update(definition.name, wanted);
    }
  }
}

/** JetStream reserves a stream's whole size, so a default one is halved until the server has room for it. */
async function create(manager: JetStreamManager, definition: Definition, mayShrink: boolean): Promise<void> {
  try {
    await manager.streams.add(definition);
  } catch (error) {
    const code = apiErrorCode(error);
    if (code === API_ERRORS.streamExists) return;
    const noRoom = API_ERRORS.noRoom.some((candidate) => candidate === code);
    if (!noRoom || !mayShrink || definition.max_bytes <= SMALLEST_FALLBACK_BYTES) throw error;
    await create(manager, { ...definition, max_bytes: Math.floor(definition.max_bytes / 2) }, mayShrink);
  }
}
