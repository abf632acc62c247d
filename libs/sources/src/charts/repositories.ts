import { type Access, credentialsFor } from "../access.ts";
import { digestOf } from "../digest.ts";
import { Polled } from "../engine/polled.ts";
import { type Scope, SharedInputs } from "../engine/scope.ts";
import type { Bundle } from "../files/bundle.ts";
import type { Workshop } from "../programs/workshop.ts";
import { parseRepositoryUrl } from "../repository-url.ts";
import { SourceError } from "../source-error.ts";
import { type ChartRequest, pullChart } from "./pull.ts";

export interface ChartAddress extends Pick<ChartRequest, "chart" | "version" | "unpack"> {
  /** With no scheme it is an OCI registry, as in Argo CD. */
  readonly repository: string;
}

const CHART_SCHEMES = ["https", "http", "oci"];
const CHART_NAME = /^\w[\w.+-]*(?:\/\w[\w.+-]*)*$/;
const EXACT_VERSION = /^v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/;

/** The charts in use. An exact version is downloaded once; a range is polled. */
export class ChartRepositories {
  readonly #charts = new SharedInputs<Polled<Bundle>>((chart) => chart.close());

  constructor(
    private readonly workshop: Workshop,
    private readonly intervalMs: () => number | undefined,
  ) {}

  /** The bundle is shared: do not change it. */
  async pull(scope: Scope, access: Access, { repository, chart, version, unpack }: ChartAddress): Promise<Bundle> {
    const url = parseRepositoryUrl(repository.includes("://") ? repository : `oci://${repository}`, CHART_SCHEMES);
    if (!CHART_NAME.test(chart)) throw new SourceError(`${chart} is not a valid chart name`);
    const request = { url, credentials: credentialsFor(url, access), chart, version, unpack };
    const versionOf = EXACT_VERSION.test(version ?? "") ? undefined : (bundle: Bundle): string => bundle.digest();
    const open = (changed: () => void): Polled<Bundle> =>
      new Polled({ load: () => pullChart(this.workshop, request), versionOf, intervalMs: this.intervalMs, changed });
    return this.#charts.use(scope, digestOf([request]), open).value;
  }
}
