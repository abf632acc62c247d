import { posix } from "node:path";
import { toYaml } from "@driftline/manifest";
import type { ApplicationConfig, SourceConfig } from "@driftline/model";
import { CONFIGURED_ACCESS } from "./access.ts";
import type { Clusters } from "./clusters.ts";
import { describeChartSource, describeGitSource } from "./describe-source.ts";
import { digestOf } from "./digest.ts";
import type { Plan, Rendered } from "./engine/plan.ts";
import type { Bundle } from "./files/bundle.ts";
import type { Tree } from "./files/tree.ts";
import { chartFiles, chartVersion } from "./render/chart-files.ts";
import { renderChart } from "./render/helm.ts";
import { renderKustomization } from "./render/kustomize.ts";
import { KUSTOMIZATION_NAMES, layoutOf } from "./render/layout.ts";
import { readPlainFiles } from "./render/plain-files.ts";
import { SourceError } from "./source-error.ts";
import type { RenderContext, Toolbox } from "./toolbox.ts";

type Configured = Pick<ApplicationConfig, "name" | "namespace" | "source">;

/** An application of `driftline.yaml`, on one of its clusters. */
export function planConfigured(
  application: ApplicationConfig,
  destination: string,
  tools: Toolbox,
  clusters: Clusters,
): Plan {
  const { name, namespace, source, rules } = application;
  return {
    destination,
    definition: { name, namespace, origin: "config", source: describe(source), rules },
    qualifier: "config",
    lane: source.kind === "path" ? "local files" : source.kind === "git" ? source.url : source.repository,
    read(reading) {
      const capabilities = () => clusters.capabilities(reading.scope, destination);
      return readConfigured({ ...reading, tools, access: CONFIGURED_ACCESS, capabilities }, application);
    },
  };
}

export async function readConfigured(context: RenderContext, application: Configured): Promise<Rendered> {
  const { scope, access, tools } = context;
  const { source } = application;
  switch (source.kind) {
    case "path":
      return readPath(context, application, tools.localFiles(scope), source.path);
    case "git": {
      const { tree, revision } = await tools.git.checkOut(scope, access, source.url, {
        kind: "any",
        name: source.revision,
      });
      return { ...(await readPath(context, application, tree, source.path)), revision };
    }
    case "chart": {
      const chart = await tools.charts.pull(scope, access, { ...source, version: source.version, unpack: true });
      const rendered = await readChart(context, application, chart, (path) => {
        const content = chart.files.get(posix.normalize(path));
        if (!content) throw new SourceError(`the chart ${source.chart} has no file ${path}`);
        return content;
      });
      return { ...rendered, revision: chartVersion(chart) };
    }
  }
}

async function readPath(context: RenderContext, application: Configured, tree: Tree, path: string): Promise<Rendered> {
  const entry = tree.get(KUSTOMIZATION_NAMES.includes(posix.basename(path)) ? posix.dirname(path) : path);
  if (!entry.isFolder) return readPlainFiles(tree, entry);
  switch (application.source.helm ? "chart" : layoutOf(tree, entry)) {
    case "plain":
      return readPlainFiles(tree, entry);
    case "kustomization":
      return renderKustomization(context, { tree, folder: entry });
    case "chart": {
      const fileAt = (file: string): Buffer =>
        tree.read(posix.isAbsolute(file) ? tree.get(file) : tree.get(entry.path, file));
      return readChart(context, application, await chartFiles(context, tree, entry), fileAt);
    }
  }
}

async function readChart(
  context: RenderContext,
  { name, namespace, source: { helm = {} } }: Configured,
  chart: Bundle,
  fileAt: (path: string) => Buffer,
): Promise<Rendered> {
  const values = [...(helm.valueFiles ?? []).map(fileAt), Buffer.from(toYaml(helm.values ?? {}))];
  const releaseName = helm.releaseName ?? name;
  const render = { chart, releaseName, namespace, capabilities: context.capabilities(), values, liveLookups: true };
  return { ...(await renderChart(context, render)), revision: digestOf([chart.revision(), ...values]).slice(0, 40) };
}

function describe(source: SourceConfig): string {
  switch (source.kind) {
    case "path":
      return source.path;
    case "git":
      return describeGitSource(source.url, source.path, source.revision);
    case "chart":
      return describeChartSource(source.repository, source.chart, source.version);
  }
}
