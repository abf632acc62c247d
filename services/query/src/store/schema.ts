import { MIGRATIONS } from "@driftline/migrations";
import { sql } from "kysely";
import { type Database, withDatabase } from "./database.ts";

export type SchemaState = "current" | "behind" | "newer";

export class NewerSchemaError extends Error {
  constructor() {
    super(
      "The database's schema is newer than this release of Driftline. Run the release that migrated it, or restore a backup.",
    );
  }
}

/** The names of the migrations that the database lacks, in order; `undefined` if it has some that this release lacks. */
async function dueMigrations(db: Database): Promise<string[] | undefined> {
  const exists = sql<boolean>`to_regclass('schema_migrations') is not null`;
  const { made } = await db.selectNoFrom(exists.as("made")).executeTakeFirstOrThrow();
  const rows = made ? await db.selectFrom("schema_migrations").select("name").execute() : [];
  const applied = rows.map(({ name }) => name);
  if (applied.some((name) => !Object.hasOwn(MIGRATIONS, name))) return undefined;
  return Object.keys(MIGRATIONS)
    .filter((name) => !applied.includes(name))
    .sort();
}

export async function schemaState(db: Database): Promise<SchemaState> {
  const due = await dueMigrations(db);
  if (due === undefined) return "newer";
  return due.length > 0 ? "behind" : "current";
}

/**
 * Applies the migrations that are due, all or none, and returns their names. Kysely's Migrator is not used: it lists
 * the columns of every table several times over, which a first start would wait for.
 */
function applyMigrations(db: Database): Promise<string[]> {
  return db.transaction().execute(async (transaction) => {
    await sql`select pg_advisory_xact_lock(1685219686, 0)`.execute(transaction);
    await sql`create table if not exists schema_migrations (name text primary key, applied_at timestamptz not null default now())`.execute(
      transaction,
    );
    const due = await dueMigrations(transaction);
    if (due === undefined) throw new NewerSchemaError();
    for (const name of due) {
      await MIGRATIONS[name]?.up(transaction);
      await transaction.insertInto("schema_migrations").values({ name }).execute();
    }
    return due;
  });
}

/** Brings the schema up to date, and returns the names of the migrations that it applied. Two may run at once. */
export function migrate(databaseUrl: string): Promise<string[]> {
  return withDatabase(databaseUrl, applyMigrations);
}

/** Connects once, and writes nothing. */
export function probeDatabase(
  databaseUrl: string,
): Promise<{ readonly version: string; readonly schema: SchemaState }> {
  return withDatabase(databaseUrl, async (db) => {
    const { version } = await db
      .selectNoFrom(sql<string>`current_setting('server_version')`.as("version"))
      .executeTakeFirstOrThrow();
    return { version, schema: await schemaState(db) };
  });
}
