import type { Path } from "@driftline/model";
import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments } from "yaml";

/**
 * Finds the line of a place in the text, or of the nearest thing around it that is written there.
 * This parser keeps positions but is several times slower, so it is loaded only to report an error.
 */
export function lineFinder(text: string): (path: Path) => number | undefined {
  const lineCounter = new LineCounter();
  const document = parseAllDocuments(text, { lineCounter, uniqueKeys: false }).find(
    ({ contents }) => contents && !(isScalar(contents) && contents.value === null),
  );
  const startOf = (node: unknown): number | undefined => (isNode(node) ? node.range?.[0] : undefined);

  return (path) => {
    if (!document) return undefined;
    let node: unknown = document.contents;
    let offset = startOf(node);
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(document);
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
      node = isSeq(node) && typeof step === "number" ? node.items[step] : pair?.value;
      offset = startOf(pair ? pair.key : node) ?? offset;
    }
    return offset === undefined ? undefined : lineCounter.linePos(offset).line;
  };
}
