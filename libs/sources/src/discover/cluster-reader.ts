import { describeResource, type KubeObject, messageOf, type ResourceRef, resourceKey } from "@driftline/model";
import { type Dependent, SharedInputs } from "../engine/dependent.ts";
import { Polled } from "../engine/polled.ts";
import { dataOf, Fields } from "../fields.ts";
import { SourceError } from "../source-error.ts";

type Answer = Promise<KubeObject | undefined>;

/** Gets the Secrets and ConfigMaps that applications refer to. Only those in use are held, each read once. */
export class ClusterReader {
  readonly #objects = new SharedInputs<{ answer?: Answer }>();
  readonly #versions = new SharedInputs<Polled<string | undefined>>((version) => version.close());

  constructor(
    private readonly ask: (ref: ResourceRef) => Answer,
    private readonly intervalMs: () => number | undefined,
  ) {}

  /** The entries of a Secret or a ConfigMap, if it exists. */
  async entriesOf(dependent: Dependent, kind: "Secret" | "ConfigMap", namespace: string, name: string) {
    const ref = { group: "", kind, namespace, name };
    const held = this.#objects.use(dependent, resourceKey(ref), () => ({}));
    held.answer ??= this.readOnce(ref).catch((error) => {
      held.answer = undefined;
      throw error;
    });
    const object = await held.answer;
    return object && dataOf(object);
  }

  /** Reads without holding the object, or depending on it. */
  readOnce(ref: ResourceRef): Answer {
    return this.ask(ref).catch((error) => {
      throw new SourceError(`cannot read ${describeResource(ref)}: ${messageOf(error)}`, "unreachable");
    });
  }

  /** The version in the image tag of a deploy tool's workload, if it can be read. Workloads are polled, not watched. */
  versionOf(dependent: Dependent, ref: ResourceRef): Promise<string | undefined> {
    const load = async (): Promise<string | undefined> => {
      const [container] = new Fields(await this.readOnce(ref)).list("spec", "template", "spec", "containers");
      return /:v?(\d+\.\d+\.\d+)[^/]*$/.exec(container?.text("image") ?? "")?.[1];
    };
    const open = (changed: () => void) => new Polled({ load, versionOf: String, intervalMs: this.intervalMs, changed });
    return this.#versions.use(dependent, resourceKey(ref), open).value.catch(() => undefined);
  }

  changed(ref: ResourceRef): void {
    const held = this.#objects.peek(resourceKey(ref));
    if (held) held.answer = undefined;
    this.#objects.changed(resourceKey(ref));
  }
}
