import { connect } from "nats";
import { connectionOptions, type NatsSettings } from "./settings.ts";

export interface NatsFacts {
  readonly version: string;
  readonly jetstream: boolean;
  readonly maxPayload: number;
}

/** Connects once and writes nothing. It rejects with the cause if it can't. */
export async function probeNats(settings: NatsSettings): Promise<NatsFacts> {
  const connection = await connect({ ...connectionOptions(settings), reconnect: false, timeout: 5_000 });
  const { version = "", jetstream = false, max_payload = 0 } = connection.info ?? {};
  await connection.close();
  return { version, jetstream, maxPayload: max_payload };
}
