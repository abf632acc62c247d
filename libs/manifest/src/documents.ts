import { type Json, parseJson } from "@driftline/model";
import { type LoadOptions, loadAll, YAMLException } from "js-yaml";
import { Expander, ExpansionError } from "./expand.ts";
import { hintFor } from "./hints.ts";
import { LIMIT_REASONS, MAX_DEPTH, MAX_MANIFEST_BYTES } from "./limits.ts";
import { ManifestError } from "./manifest-error.ts";
import { firstContentLine, type Piece, splitJsonStream, splitYamlStream } from "./split.ts";
import { READING_SCHEMA } from "./yaml-schema.ts";

export interface Document {
  readonly value: Json;
  readonly piece: Piece;
}

export interface ParseOptions {
  /** Refuse a key that a map has twice. To Kubernetes the last one counts. */
  readonly uniqueKeys?: boolean;
}

const LOAD_OPTIONS: LoadOptions & { maxDepth: number } = { schema: READING_SCHEMA, maxDepth: MAX_DEPTH };

const LOOKS_LIKE_JSON = /^\s*[{[]/;

/** Where js-yaml's reasons begin to quote the input: an alias, a tag or a directive. */
const QUOTED_INPUT = /(?: "| !<|: | for ").*/s;

/** The documents of a YAML or JSON stream, less the empty ones. */
export function parseYamlDocuments(text: string, file: string, options?: ParseOptions): Json[] {
  return readDocuments(text, file, options).map((document) => document.value);
}

export function readDocuments(text: string, file: string, { uniqueKeys = false }: ParseOptions = {}): Document[] {
  if (text.length > MAX_MANIFEST_BYTES) throw new ManifestError(file, undefined, LIMIT_REASONS.size);
  const expander = new Expander(text);
  // Files that were joined with `cat` have a byte order mark at the start of any line.
  return splitYamlStream(text.replace(/^\uFEFF/gm, ""))
    .flatMap((piece) => (uniqueKeys ? undefined : readJsonStream(piece, file)) ?? readYaml(piece, file, uniqueKeys))
    .filter(({ value }) => value !== null)
    .map(({ value, piece }) => {
      try {
        return { value: expander.expand(value), piece };
      } catch (error) {
        throw error instanceof ExpansionError ? new ManifestError(file, firstContentLine(piece), error.message) : error;
      }
    });
}

/** Nothing unless the piece begins with valid JSON. A fault after that is left to YAML, which names its line. */
function readJsonStream(piece: Piece, file: string): Document[] | undefined {
  if (!LOOKS_LIKE_JSON.test(piece.text)) return undefined;
  const [first, ...rest] = splitJsonStream(piece);
  const opening = first && readJson(first);
  return opening && [opening, ...rest.flatMap((next) => readJson(next) ?? readYaml(next, file))];
}

function readJson(piece: Piece): Document | undefined {
  try {
    return { value: parseJson(piece.text), piece };
  } catch {
    return undefined;
  }
}

function readYaml(piece: Piece, file: string, uniqueKeys = false): Document[] {
  try {
    return (loadAll(piece.text, null, { ...LOAD_OPTIONS, json: !uniqueKeys }) as Json[]).map((value) => ({
      value,
      piece,
    }));
  } catch (error) {
    if (!(error instanceof YAMLException)) throw new ManifestError(file, piece.line, "it is too large to read as YAML");
    throw new ManifestError(file, piece.line + (error.mark?.line ?? 0), explain(error.reason) + hintFor(piece));
  }
}

function explain(reason: string): string {
  if (reason.includes("maxDepth")) return LIMIT_REASONS.depth;
  if (reason.includes("null byte")) return "it holds a NUL byte; save it as UTF-8";
  return `invalid YAML: ${reason.replace(QUOTED_INPUT, "")}`;
}
