import { MAX_RENDER_BYTES, mebibytes } from "../../limits.ts";
import { SourceError } from "../../source-error.ts";
import { changeCase, replaceText, substring, trimMatch } from "./shell-patterns.ts";

const MAX_NESTING = 20;

/** Trimming tries each length, so its cost is the square of this. */
const MAX_TRIMMED_LENGTH = 2_048;

const HEAD = /\$\{(#?)([\p{L}\d_]+)(:[-=?+]|=|:|\/[/#%]?|##?|%%?|\^\^?|,,?)?/uy;
const SPECIAL = /[$\\/:}]/g;

/** Expands `${name}` and its shell forms as Flux does. `$name` stays, `$$` is `$`, and an unset variable is empty. */
export function envsubst(template: string, variables: ReadonlyMap<string, string>): string {
  return new Expansion(template, variables).readUntil("", 0);
}

class Expansion {
  #at = 0;

  constructor(
    private readonly template: string,
    private readonly variables: ReadonlyMap<string, string>,
  ) {}

  /** Expands up to one of the `stops`, which is left unread. */
  readUntil(stops: string, depth: number, escapes = false): string {
    let result = "";
    while (this.#at < this.template.length) {
      SPECIAL.lastIndex = this.#at;
      const next = SPECIAL.exec(this.template)?.index ?? this.template.length;
      result += this.template.slice(this.#at, next);
      this.#at = next;
      const pair = this.template.slice(next, next + 2);
      if (pair === "" || stops.includes(pair.charAt(0))) break;
      if (pair === "${") result += this.#readVariable(depth + 1);
      else if ((pair === "$$" && (depth === 0 || escapes)) || (escapes && (pair === "\\/" || pair === "\\\\")))
        result += this.#take(2).slice(1);
      else result += this.#take(1);
      requireWithinLimit(result.length);
    }
    return result;
  }

  #readVariable(depth: number): string {
    HEAD.lastIndex = this.#at;
    const [head, wantsLength, name = "", operator = ""] = HEAD.exec(this.template) ?? [];
    if (head === undefined || depth > MAX_NESTING) throw malformed();
    this.#take(head.length);
    const value = this.variables.get(name) ?? "";
    const result = wantsLength ? String(Buffer.byteLength(value)) : this.#apply(operator, value, depth);
    if (this.#take(1) !== "}") throw malformed();
    return result;
  }

  #apply(operator: string, value: string, depth: number): string {
    if (operator === "") return value;
    if (/^[\^,]/.test(operator)) return changeCase(value, operator);
    if (operator === ":") {
      const position = this.readUntil(":}", depth);
      return substring(value, position, this.#skip(":") ? this.readUntil("}", depth) : undefined);
    }
    if (operator.startsWith("/")) {
      const pattern = this.readUntil("/", depth, true);
      if (!this.#skip("/")) throw malformed();
      const replacement = this.readUntil("}", depth, true);
      if (operator === "//") requireWithinLimit(value.split(pattern).length * replacement.length);
      return replaceText(value, operator, pattern, replacement);
    }
    const argument = this.readUntil("}", depth);
    if (!/^[#%]/.test(operator)) return value || argument;
    if (value.length > MAX_TRIMMED_LENGTH)
      throw new SourceError(`postBuild trims a value of over ${MAX_TRIMMED_LENGTH} characters`);
    return trimMatch(value, operator, argument);
  }

  #take(length: number): string {
    this.#at += length;
    return this.template.slice(this.#at - length, this.#at);
  }

  #skip(character: string): boolean {
    return this.template[this.#at] === character && this.#take(1) !== "";
  }
}

export function requireWithinLimit(length: number): void {
  if (length > MAX_RENDER_BYTES)
    throw new SourceError(`postBuild gives more than the limit of ${mebibytes(MAX_RENDER_BYTES)}`);
}

function malformed(): SourceError {
  return new SourceError("postBuild found a malformed variable; double its $ to keep it as text");
}
