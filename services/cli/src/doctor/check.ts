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

const MOST_NAMED = 8;

/** `a, b, c and 4 more` */
export function someOf(names: readonly string[]): string {
  const rest = names.length - MOST_NAMED;
  return `${names.slice(0, MOST_NAMED).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
}
