import type { Bus } from "@driftline/bus";
import { Feed } from "./feed.ts";
import { appliedFields, DESIRED, deployed, derivedObjects, type Seen, surgePod } from "./objects.ts";

const FIELDS = DESIRED.map((make) => appliedFields(make("any", false)));
/** About this many objects of a cluster are adrift at any time, and as many Pods are over their number. */
const ADRIFT = 20;

/** One generated cluster, whose objects are edited by hand and put back. */
export class GeneratedCluster {
  readonly name: string;
  readonly feed: Feed;
  readonly applications: readonly string[];
  /** By the object's number, the number of the edit that it bears. */
  readonly #edits = new Map<number, number>();
  readonly #surgePods: Seen[] = [];
  #editCount = 0;
  #podCount = 0;

  constructor(bus: Bus, number: number, applications: number, restateAfter?: number) {
    this.name = `cluster-${number}`;
    this.applications = Array.from({ length: applications }, (_, at) => `app-${number}-${at}`);
    const contents = {
      applications: () =>
        this.applications.map((name) => ({ name, desired: DESIRED.map((make) => make(name, false)) })),
      objects: () => this.#objects(),
    };
    this.feed = new Feed(bus, this.name, contents, restateAfter);
  }

  /** Opens an episode or closes one, which is the most that a change can cost. */
  drift(): Promise<void> {
    const [oldest] = this.#edits.size >= ADRIFT ? this.#edits.keys() : [];
    const number = oldest ?? (++this.#editCount * 7_919) % (this.applications.length * DESIRED.length);
    if (!this.#edits.delete(number)) this.#edits.set(number, this.#editCount);
    return this.feed.see(this.#live(number));
  }

  /** Makes a Pod or deletes one, which changes its application's report and is no drift. */
  turnOverPod(): Promise<void> {
    const oldest = this.#surgePods.length >= ADRIFT ? this.#surgePods.shift() : undefined;
    if (oldest) return this.feed.lose(oldest.object);
    const pod = surgePod(this.applications[++this.#podCount % this.applications.length] ?? "", this.#podCount);
    this.#surgePods.push(pod);
    return this.feed.see(pod);
  }

  #live(number: number): Seen {
    const [application, part] = [this.applications[Math.floor(number / DESIRED.length)], number % DESIRED.length];
    const [make, fields] = [DESIRED[part], FIELDS[part]];
    if (!application || !make || !fields) throw new RangeError(`${this.name} has no object ${number}`);
    return deployed(make(application, true), fields, this.#edits.get(number));
  }

  *#objects(): Iterable<Seen> {
    for (let number = 0; number < this.applications.length * DESIRED.length; number++) yield this.#live(number);
    for (const application of this.applications) yield* derivedObjects(application);
    yield* [...this.#surgePods];
  }
}
