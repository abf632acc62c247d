import { isJsonObject, type Json, type KubeObject, type Path, textAt, valueAt } from "@driftline/model";
import type { Insertion } from "./generator.ts";
import { DEPLOYER, type Subject, write } from "./subject.ts";
import { sharedSteps, withValue } from "./tree.ts";

export interface Deployed {
  readonly desired: KubeObject;
  readonly live: KubeObject;
  readonly serverSide: boolean;
  readonly insertions: readonly Insertion[];
}

const MARK = "example.com/deployed";
const MOST_INSERTIONS = 12;

/** Grows an object from the kind's seed and stores it, taking back whatever the server refuses. */
export async function deploy(subject: Subject, name: string, serverSide: boolean): Promise<Deployed> {
  const { seed, generator, random, stored } = subject;
  const body = seed.body(name);
  // The label stands for a deploy tool's mark. The server tracks no edit of an object that was made with no field.
  const metadata = { name: textAt(body, ["metadata", "name"]) ?? name, labels: { [MARK]: "true" } };
  const base = { apiVersion: seed.apiVersion, kind: seed.kind, ...body, metadata };
  let insertions: Insertion[] = [];
  for (let left = 1 + random.below(MOST_INSERTIONS); left > 0; left--) {
    const insertion = generator.insertion(grow(subject, base, insertions), (id) => stored.has(id));
    if (insertion !== undefined) insertions.push(insertion);
  }
  while (true) {
    const desired = grow(subject, base, insertions);
    const query = `?fieldManager=${DEPLOYER}&fieldValidation=Strict`;
    const answer = serverSide
      ? await write(subject, "PATCH", `/${desired.metadata.name}${query}`, desired)
      : await write(subject, "POST", query, desired);
    if (answer.kind === "accepted") return { desired, live: answer.object, serverSide, insertions };
    if (insertions.length === 0) throw new Error(`The seed of ${seed.kind} is refused: ${answer.message}`);
    insertions = withoutCulprits(insertions, answer.fields);
  }
}

function grow({ generator }: Subject, base: KubeObject, insertions: readonly Insertion[]): KubeObject {
  let object: Json | undefined = base;
  for (const insertion of insertions) {
    const around = insertion.path.slice(0, -1);
    const parent: Json | undefined = valueAt(object, around);
    // What it stood in may have been taken back.
    if (parent === undefined) continue;
    if (isJsonObject(parent)) {
      for (const [field, value] of Object.entries(generator.companions(insertion))) {
        object = withValue(object, [...around, field], value);
      }
    }
    object = withValue(object, insertion.path, insertion.value);
  }
  return object as KubeObject;
}

/** Drops the insertion nearest to each field that the server names. If it names none, the later half goes. */
function withoutCulprits(insertions: readonly Insertion[], fields: readonly Path[]): Insertion[] {
  if (fields.length === 0) return insertions.slice(0, insertions.length >> 1);
  const culprits = fields.map((field) =>
    insertions.reduce((best, one) => (sharedSteps(one.path, field) >= sharedSteps(best.path, field) ? one : best)),
  );
  return insertions.filter((insertion) => !culprits.includes(insertion));
}
