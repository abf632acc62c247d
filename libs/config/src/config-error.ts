import { type Json, type Path, textAt, valueAt } from "@driftline/model";

/** Something wrong at a place in the document, before its line is known. */
export interface Fault {
  readonly path: Path;
  readonly cause: string;
}

export interface ConfigProblem {
  readonly line?: number;
  readonly message: string;
}

const MAX_PROBLEMS_SHOWN = 50;

/** All that is wrong with a configuration file, one `file:line: cause` to a line. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
  readonly file: string;
  readonly problems: readonly ConfigProblem[];

  constructor(file: string, problems: readonly ConfigProblem[]) {
    const lines = problems
      .slice(0, MAX_PROBLEMS_SHOWN)
      .map(({ line, message }) => `${file}${line === undefined ? "" : `:${line}`}: ${message}`);
    if (problems.length > lines.length) lines.push(`${file}: and ${problems.length - lines.length} more problems`);
    super(lines.join("\n"));
    this.file = file;
    this.problems = problems;
  }
}

const NAMED_LISTS: ReadonlySet<unknown> = new Set(["clusters", "applications", "webhooks", "tokens"]);

/** A place in the document for people: `applications[shop].rules.exclusions[0]`. */
export function describePlace(document: Json, path: Path): string {
  const steps = path.map((step, at) => {
    if (typeof step === "string") return at === 0 ? step : `.${step}`;
    const item = valueAt(document, path.slice(0, at + 1));
    return `[${(NAMED_LISTS.has(path[at - 1]) && textAt(item, ["name"])) || step}]`;
  });
  return steps.join("");
}
