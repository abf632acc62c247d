import { itemsAt, type Json, jsonEqual, type KubeObject, type Path, valueAt } from "@driftline/model";
import type { Deployed } from "./deploy.ts";
import { PERSON, type Subject, write } from "./subject.ts";
import { isScalar, pathsIn, withValue } from "./tree.ts";

interface Proposal {
  readonly kind: "change" | "add" | "remove";
  readonly path: Path;
  readonly value?: Json;
}

export interface Edit extends Proposal {
  /** The object as the server stored it. */
  readonly edited: KubeObject;
}

const ATTEMPTS = 6;

/** Changes, adds or removes one field as a person would. Much is immutable, so the server may allow none of the tries. */
export async function editByHand(subject: Subject, deployed: Deployed): Promise<Edit | undefined> {
  const { metadata } = deployed.live;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const proposal = propose(subject, deployed);
    if (proposal === undefined || valueAt(deployed.live, proposal.path.slice(0, -1)) === undefined) continue;
    const body = withValue(deployed.live, proposal.path, proposal.value);
    const answer = await write(subject, "PUT", `/${metadata.name}?fieldManager=${PERSON}`, body);
    if (answer.kind === "accepted") return { ...proposal, edited: answer.object };
  }
  return undefined;
}

function propose({ generator, random, stored }: Subject, { desired, live }: Deployed): Proposal | undefined {
  const kind = random.pick(["change", "add", "remove"] as const);
  if (kind === "add") {
    const insertion = generator.insertion(desired, (id) => stored.has(id));
    if (insertion === undefined || !holdsScalar(insertion.value)) return undefined;
    // Writing over a list or struct that the server made would change more than one field.
    const overwritten = valueAt(live, insertion.path);
    return overwritten === undefined || isScalar(overwritten) ? { kind, ...insertion } : undefined;
  }
  const declared = pathsIn(desired).filter(
    (path) => !/^(|apiVersion|kind|metadata(,name)?)$/.test(path.join()) && valueAt(live, path) !== undefined,
  );
  const paths = declared.filter((path) => (kind === "change" ? isScalar : holdsScalar)(valueAt(desired, path)));
  if (paths.length === 0) return undefined;
  const path = random.pick(paths);
  if (kind === "remove") return { kind, path };
  const before = valueAt(live, path);
  const value = typeof before === "boolean" ? !before : generator.valueFor(path);
  // An item that repeats another would leave open which of the two is the new one.
  const taken = [before, ...itemsAt(live, path.slice(0, -1))];
  return taken.some((other) => jsonEqual(value, other)) ? undefined : { kind, path, value };
}

function holdsScalar(value: Json | undefined): boolean {
  return pathsIn(value).some((path) => isScalar(valueAt(value, path)));
}
