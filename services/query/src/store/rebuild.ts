import { CompiledQuery, sql } from "kysely";
import { parseStatement } from "../record/entry.ts";
import { partitionOf } from "../record/keys.ts";
import { project } from "../record/project.ts";
import { type Database, withDatabase } from "./database.ts";
import { NewerSchemaError, schemaState } from "./schema.ts";
import { WRITE_STATEMENT, writeArguments } from "./write.ts";

/** Deleting episodes writes to their tallies, so those are emptied later. */
const PROJECTIONS = [
  "heads",
  "applications",
  "gaps",
  "changes",
  "episodes",
  "episode_tallies",
  "attributions",
] as const;
const RUN_LENGTH = 2_000;

export interface Rebuilt {
  readonly clusters: number;
  /** The entries that were replayed. */
  readonly records: number;
}

/**
 * Makes every projection anew from the record, in one transaction. Services may go on running: they answer from the
 * old projections until it commits, and their findings wait in NATS. It judges nothing and sends no event.
 */
export function rebuild(databaseUrl: string): Promise<Rebuilt> {
  return withDatabase(databaseUrl, async (db) => {
    const schema = await schemaState(db);
    if (schema === "newer") throw new NewerSchemaError();
    if (schema === "behind") throw new Error("The database's schema is not up to date. Run `driftline migrate` first.");
    return db.transaction().execute(replay);
  });
}

async function replay(db: Database): Promise<Rebuilt> {
  await sql`select pg_advisory_xact_lock(1685219686, 1)`.execute(db);
  // A new revision makes each writer read its digest again.
  const partitions = await db
    .updateTable("partitions")
    .set({ revision: sql`revision + 1` })
    .returning(["number", "pruned_id"])
    .execute();
  const prunedIds = new Map(partitions.map(({ number, pruned_id }) => [number, pruned_id]));
  for (const table of PROJECTIONS) await db.deleteFrom(table).execute();

  let records = 0;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const rows = await readRun(db, after);
    const projection = project(rows.map(({ body, ...entry }) => ({ ...entry, statement: parseStatement(body) })));
    // A version from before the horizon is kept as the state of its object, but no longer as a change.
    const changes = projection.changes.filter(({ id }) => id > (prunedIds.get(partitionOf(id)) ?? 0));
    await db.executeQuery(CompiledQuery.raw(WRITE_STATEMENT, writeArguments({ ...projection, changes })));
    records += rows.length;
    after = rows.at(-1)?.id;
  }
  await sql`analyze ${sql.join(PROJECTIONS.map((table) => sql.table(table)))}`.execute(db);
  return { clusters: partitions.length, records };
}

function readRun(db: Database, after: number): Promise<{ id: number; subject: string; at: number; body: string }[]> {
  return db
    .selectFrom("entries")
    .select(["id", "subject", "at", "body"])
    .where("id", ">", after)
    .orderBy("id")
    .limit(RUN_LENGTH)
    .execute();
}
