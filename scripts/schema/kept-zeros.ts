import { isJsonObject, type Json, type Path, type SchemaDocument, type SchemaNode, valueAt } from "@driftline/model";

const ZEROS = { string: "", number: 0, boolean: false } as const;

/**
 * Sends each scalar field's zero value to the server, and records by type the fields in which it survives. Go keeps a
 * zero behind a pointer and drops any other, and the OpenAPI schema shows the two alike.
 */
export async function probeKeptZeros(
  types: SchemaDocument["types"],
  root: string,
  decode: (object: Json) => Promise<Json | undefined>,
  kept: Map<string, string[]>,
): Promise<void> {
  for (const [name, path] of pathsToTypes(types, root)) {
    const type = types[name];
    if (kept.has(name) || type?.kind !== "object") continue;
    const fields = Object.entries(type.fields);
    // Some defaults copy a number from a sibling, which would pass for a kept zero.
    const siblings = Object.fromEntries(fields.filter(([, node]) => zeroOf(node) === 0).map(([field]) => [field, 1]));
    const survivors: string[] = [];
    let answered = false;
    for (const [field, node] of fields) {
      const zero = zeroOf(node);
      if (zero === undefined) continue;
      const probe = nest(path, { ...siblings, [field]: zero });
      const decoded = await decode({ metadata: { name: "probe" }, ...(isJsonObject(probe) && probe) });
      answered ||= valueAt(decoded, path) !== undefined;
      if (valueAt(decoded, [...path, field]) === zero) survivors.push(field);
    }
    if (answered) kept.set(name, survivors);
  }
}

function zeroOf(node: SchemaNode): Json | undefined {
  if (node.kind !== "scalar") return undefined;
  return node.format === "int-or-string" ? 0 : node.type && ZEROS[node.type];
}

/** The shortest way from the root to each type that it reaches. */
function pathsToTypes(types: SchemaDocument["types"], root: string): Map<string, Path> {
  const paths = new Map<string, Path>([[root, []]]);
  const visit = (node: SchemaNode | undefined, path: Path): void => {
    if (node?.kind === "ref" && !paths.has(node.name)) paths.set(node.name, path);
    if (node?.kind === "list") visit(node.items, [...path, 0]);
    if (node?.kind !== "object") return;
    for (const [field, child] of Object.entries(node.fields)) visit(child, [...path, field]);
    visit(node.others, [...path, "key"]);
  };
  for (const [name, path] of paths) visit(types[name], path);
  return paths;
}

function nest(path: Path, value: Json): Json {
  return path.reduceRight<Json>((inner, step) => (typeof step === "number" ? [inner] : { [step]: inner }), value);
}
