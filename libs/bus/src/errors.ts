import { describeError } from "@driftline/service";
import { ErrorCode, NatsError } from "nats";

/** JetStream's `err_code`s. */
export const API_ERRORS = {
  streamExists: 10058,
  streamNotFound: 10059,
  wrongLastSequence: 10071,
  noRoom: [10002, 10005, 10023, 10047, 10113],
} as const;

/** JetStream answered a publication with an error. */
export class RefusedError extends Error {
  readonly apiCode: number | undefined;

  constructor(description: string, apiCode: number | undefined) {
    super(description);
    this.apiCode = apiCode;
  }
}

export function apiErrorCode(error: unknown): number | undefined {
  if (error instanceof RefusedError) return error.apiCode;
  return error instanceof NatsError ? error.api_error?.err_code : undefined;
}

export function isStreamMissing(error: unknown): boolean {
  return (
    apiErrorCode(error) === API_ERRORS.streamNotFound ||
    (error instanceof NatsError && error.code === ErrorCode.NoResponders)
  );
}

export function describeNatsError(error: unknown): string {
  return isStreamMissing(error)
    ? "a stream is not there: JetStream must be enabled, and a reconciler or query must have started"
    : describeError(error);
}
