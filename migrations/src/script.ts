import { type Migration, sql } from "kysely";

/** A migration that runs these statements. There is no way down: restore a backup instead. */
export function script(statements: string): Migration {
  return {
    async up(db) {
      await sql.raw(statements).execute(db);
    },
  };
}
