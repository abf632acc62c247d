import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type QueryResult,
} from "kysely";
import type postgres from "postgres";

/** Kysely over the `postgres` client. */
export function postgresDialect(client: postgres.Sql): Dialect {
  return {
    createAdapter: () => new PostgresAdapter(),
    createDriver: () => new ReservingDriver(client),
    createIntrospector: (db) => new PostgresIntrospector(db),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  };
}

class ReservingDriver implements Driver {
  readonly #client: postgres.Sql;

  constructor(client: postgres.Sql) {
    this.#client = client;
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<ReservedConnection> {
    return new ReservedConnection(await this.#client.reserve());
  }

  async releaseConnection(connection: ReservedConnection): Promise<void> {
    connection.reserved.release();
  }

  async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw("begin"));
  }

  async commitTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw("commit"));
  }

  async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    // It fails only on a dead connection, which has rolled back. That must not hide the first error.
    await connection.executeQuery(CompiledQuery.raw("rollback")).catch(() => {});
  }

  async destroy(): Promise<void> {
    await this.#client.end({ timeout: 1 });
  }
}

class ReservedConnection implements DatabaseConnection {
  readonly reserved: postgres.ReservedSql;

  constructor(reserved: postgres.ReservedSql) {
    this.reserved = reserved;
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const rows = await this.reserved.unsafe<Row[]>(sql, parameters as postgres.SerializableParameter[]);
    return { rows, numAffectedRows: BigInt(rows.count ?? 0) };
  }

  streamQuery(): never {
    throw new Error("Read in pages instead: a stream would hold a connection for as long as its reader likes");
  }
}
