import { createContext, Script } from "node:vm";
import { isJsonArray, itemsAt, type Json, type Path, parseJson, stringifyJson, valueAt } from "@driftline/model";
import type { Jq as JqInstance } from "jq-wasm/inline";
import { plainPaths } from "./plain-path.ts";

const TIME_LIMIT_MS = 1_000;
const STRING_OR_ITERATION = /"(?:[^"\\]|\\.)*"|(?<=[\w.\])"])\[\](?!\?)/g;

export type JqOutcome<T> =
  { readonly kind: "results"; readonly results: readonly T[] } | { readonly kind: "failed"; readonly problem: string };

/** Real jq, under a limit of one second and of the WebAssembly heap's 256 MB. */
export class Jq {
  readonly #load: () => Promise<JqInstance>;
  readonly #sandbox: { run?: () => unknown } = createContext({});
  readonly #call = new Script("run()");
  /** Expressions that broke a limit are not run again: each try would stall every other application. */
  readonly #overruns = new Map<string, string>();
  #instance: JqInstance;
  #spare: JqInstance | undefined;

  constructor(load: () => Promise<JqInstance>, instance: JqInstance, spare: JqInstance) {
    this.#load = load;
    this.#instance = instance;
    this.#spare = spare;
  }

  /** Why the expression does not compile, if it does not. */
  problem(expression: string): string | undefined {
    const outcome = this.#run(`if . then (${expression}\n) else empty end`, false);
    return outcome.kind === "failed" ? outcome.problem : undefined;
  }

  /** The places in the input that the expression selects. A list that is not there selects nothing. */
  paths(expression: string, input: Json): JqOutcome<Path> {
    const plain = plainPaths(expression, input);
    if (plain) return { kind: "results", results: plain };
    const lenient = expression.replace(STRING_OR_ITERATION, (token) => (token === "[]" ? "[]?" : token));
    const outcome = this.#run(`path(${lenient}\n)`, input);
    return outcome.kind === "failed" ? outcome : { kind: "results", results: outcome.results.filter(isPath) };
  }

  values(expression: string, input: Json): JqOutcome<Json> {
    const results = plainPaths(expression, input)?.map((path) => valueAt(input, path) ?? null);
    return results ? { kind: "results", results } : this.#run(`(${expression}\n)`, input);
  }

  #run(program: string, input: Json): JqOutcome<Json> {
    const overrun = this.#overruns.get(program);
    if (overrun) return { kind: "failed", problem: overrun };
    const text = stringifyJson(input);
    try {
      this.#sandbox.run = () => this.#instance.raw(text, `[${program}]`, ["-c"]);
      const result: ReturnType<JqInstance["raw"]> = this.#call.runInContext(this.#sandbox, { timeout: TIME_LIMIT_MS });
      if (result.exitCode !== 0) return { kind: "failed", problem: firstError(result.stderr) };
      return { kind: "results", results: itemsAt(parseJson(result.stdout || "[]"), []) };
    } catch {
      const problem = `it overran jq's limit of ${TIME_LIMIT_MS / 1000} s or 256 MB`;
      this.#overruns.set(program, problem);
      this.#replaceInstance();
      return { kind: "failed", problem };
    } finally {
      this.#sandbox.run = undefined;
    }
  }

  /** An interrupted instance has lost track of its heap. Loading is asynchronous, hence the spare. */
  #replaceInstance(): void {
    const spare = this.#spare;
    this.#spare = undefined;
    if (spare) this.#instance = spare;
    void this.#load().then((fresh) => {
      if (spare) this.#spare = fresh;
      else this.#instance = fresh;
    });
  }
}

function isPath(value: Json): value is Path {
  return isJsonArray(value) && value.every((step) => typeof step === "string" || typeof step === "number");
}

function firstError(stderr: string): string {
  const [line = ""] = stderr.split("\n");
  return (
    line
      .replace(/^jq: error(?: \(at [^)]*\))?:? ?/, "")
      .replace(/ at <top-level>.*$/, "")
      .slice(0, 200) || "it halted"
  );
}

export async function loadJq(): Promise<Jq> {
  const { loadJq: load } = await import("jq-wasm/inline");
  return new Jq(load, await load(), await load());
}
