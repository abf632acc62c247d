import type { Sessions } from "../access/sessions.ts";
import type { QueryOptions } from "../options.ts";
import type { Exchange } from "./route.ts";

/** What the server and each of its plugins are given. */
export interface ServerParts extends QueryOptions, Pick<Exchange, "db" | "gate" | "feed" | "streams"> {
  readonly sessions: Sessions;
  readonly retentionMs: () => number;
  /** Whether the database has been found to have the schema. */
  readonly hasSchema: () => boolean;
  readonly configProblem: () => string | undefined;
  readonly ready: () => boolean;
  readonly onAnswer: (route: string, status: number, seconds: number) => void;
}
