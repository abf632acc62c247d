/** One finding of `driftline doctor`. `warning`: it works, with less. `failed`: it does not work. */
export interface Check {
  readonly subject: string;
  readonly result: "ok" | "warning" | "failed";
  readonly detail: string;
  readonly fix?: string;
}

export function ok(subject: string, detail: string): Check {
  return { subject, result: "ok", detail };
}

export function warning(subject: string, detail: string, fix: string): Check {
  return { subject, result: "warning", detail, fix };
}

export function failed(subject: string, detail: string, fix: string): Check {
  return { subject, result: "failed", detail, fix };
}
