/** A request that is turned down, with what to tell its sender. */
export class Refusal extends Error {
  readonly status: number;
  readonly parameter: string | undefined;
  readonly retryAfterSeconds: number | undefined;

  constructor(
    status: number,
    detail: string,
    more: { readonly parameter?: string; readonly retryAfterSeconds?: number } = {},
  ) {
    super(detail);
    this.status = status;
    this.parameter = more.parameter;
    this.retryAfterSeconds = more.retryAfterSeconds;
  }
}

export function badParameter(parameter: string, problem: string): Refusal {
  return new Refusal(400, `${parameter}: ${problem}`, { parameter });
}

/** What is out of the viewer's scope is refused in the same words as what does not exist. */
export function notFound(what: string, at?: number): Refusal {
  return new Refusal(404, `There ${at === undefined ? `is no ${what}` : `was no ${what} at that time`}.`);
}
