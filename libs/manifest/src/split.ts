/** A part of a file, and the line on which it starts. */
export interface Piece {
  readonly text: string;
  readonly line: number;
}

/** A directive such as `%YAML 1.1` stays with the document that follows it. */
const DOCUMENT_START = /\n(?=---(?:\s|$))(?<!(?:^|\n)%[^\n]*\n)/g;

/** Cuts before each `---`, as Kubernetes does before it parses. */
export function splitYamlStream(text: string): Piece[] {
  const starts = [0, ...Array.from(text.matchAll(DOCUMENT_START), ({ index }) => index + 1)];
  return numbered(
    starts.map((start, at) => text.slice(start, starts[at + 1])),
    1,
  );
}

/** Cuts after each bracket that closes a top-level JSON value. */
export function splitJsonStream({ text, line }: Piece): Piece[] {
  const parts: string[] = [];
  let start = 0;
  let depth = 0;
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') quoted = !quoted;
    else if (quoted) at += character === "\\" ? 1 : 0;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) {
      parts.push(text.slice(start, at + 1));
      start = at + 1;
    }
  }
  return numbered([...parts, text.slice(start)], line);
}

/** The first line of the piece that is not blank, a comment or a separator. */
export function firstContentLine({ text, line }: Piece): number {
  return line + countLines(text.slice(0, Math.max(text.search(/^[ \t]*(?!---)[^\s#]/m), 0)));
}

function numbered(parts: readonly string[], firstLine: number): Piece[] {
  let next = firstLine;
  return parts.map((text) => {
    const line = next;
    next += countLines(text);
    return { text, line };
  });
}

function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}
