import type { Config, KubeObject, ObservationSink, Rules } from "@driftline/model";
import type { Proposal } from "@driftline/sources";

/** Manifests that stand in for the configuration's applications, as one application. */
export interface Manifests {
  readonly name: string;
  /** For objects that name none. The default is the context's namespace, else `default`. */
  readonly namespace?: string | undefined;
  /** Where they came from, for people. */
  readonly source: string;
  readonly objects: readonly KubeObject[];
}

/** Called once for each pair. */
export type SinkFactory = (cluster: string, producer: string) => ObservationSink;

export interface Progress {
  /** How many kinds have been listed, and how many applications read, of those known so far. */
  readonly kinds: { readonly done: number; readonly total: number };
  readonly objects: number;
  readonly applications: number;
}

export interface OnceOptions {
  readonly config: Config;
  /** `--kubeconfig` or `$KUBECONFIG`: one path, or several joined as in `PATH`. For clusters that name none. */
  readonly kubeconfig?: string | undefined;
  /** For the cluster that is used when the configuration has none. */
  readonly context?: string | undefined;
  /** Compared with each cluster of the configuration. Nothing is discovered beside them. */
  readonly manifests?: Manifests | undefined;
  /** Globs of application names. Others are not read. */
  readonly only?: readonly string[] | undefined;
  readonly proposal?: Proposal | undefined;
  readonly sinkFor: SinkFactory;
  /** A fault that belongs to no one application, such as a damaged Helm record. */
  readonly onWarning?: ((message: string) => void) | undefined;
  /** Hears each object of the kinds that applications are discovered from: unredacted, and with its status. */
  readonly onDiscoveryObject?: ((cluster: string, object: KubeObject) => void) | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface DumpOptions {
  /** What to call the cluster that the dump came from. */
  readonly cluster: string;
  readonly manifests: Manifests;
  readonly live: readonly KubeObject[];
  readonly rules?: Rules | undefined;
  readonly sinkFor: SinkFactory;
}

export interface DumpResult {
  /** What the dump could not tell, a sentence each. */
  readonly caveats: readonly string[];
}
