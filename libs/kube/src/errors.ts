import { type Json, textAt, valueAt } from "@driftline/model";

/** There is no kubeconfig, or it does not lead to a cluster and credentials. The message is for people. */
export class KubeconfigError extends Error {
  override readonly name = "KubeconfigError";
}

/** The API server's refusal: an HTTP status, or an `ERROR` event inside a watch. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }

  /** Only a `Status` is quoted. Any other body is a proxy's, and may echo the request's credentials. */
  static from(body: Json | undefined, httpStatus = 500): ApiError {
    const isStatus = textAt(body, ["kind"]) === "Status";
    const code = isStatus ? valueAt(body, ["code"]) : undefined;
    const status = typeof code === "number" ? code : httpStatus;
    const message = isStatus ? textAt(body, ["message"])?.slice(0, 500) : undefined;
    return new ApiError(status, `the API server answered ${status}${message ? `: ${message}` : ""}`);
  }
}

/** No answer came, or it stopped short. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";
  /** The other side closed the connection, so the loss was noticed at once. A silent one is noticed late. */
  readonly closed: boolean;

  constructor(message: string, closed = false) {
    super(message);
    this.closed = closed;
  }
}

export function hasStatus(error: unknown, ...statuses: readonly number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}
